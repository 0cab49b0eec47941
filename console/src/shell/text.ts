import { say } from "../language/language";

export const pageNames = {
  search: say("Search", "Buscar"),
  tune: say("Tune", "Ajustar"),
  learn: say("Learn", "Aprender"),
  market: say("Market", "Mercado"),
  import: say("Import", "Importar"),
};

export const text = {
  pages: say("Pages", "Páginas"),
  simulated: say("Simulated marketplace", "Mercado simulado"),
  stateless: say("Stateless: keeps no log or changes", "Sin estado: no guarda registro ni cambios"),
  forgetKey: say("Forget the key", "Olvidar la clave"),
  keyTitle: say("This server needs its admin key", "Este servidor pide su clave de administración"),
  keyHelp: say(
    "It is kept until this tab closes. To make one, run:",
    "Se guarda hasta cerrar esta pestaña. Para crear una, ejecute:",
  ),
  key: say("Admin key", "Clave de administración"),
  keyRefused: say(
    "That is not an admin key of this server.",
    "Esa no es una clave de administración de este servidor.",
  ),
  enter: say("Open the console", "Abrir la consola"),
  noProviders: say("There are no providers yet.", "Aún no hay proveedores."),
  importSome: say("Import a file", "Importar un archivo"),
};
