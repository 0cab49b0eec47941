import { count } from "../language/format";
import { say } from "../language/language";

export const text = {
  settings: say("Settings", "Ajustes"),
  settingsHint: say(
    "Nothing changes for customers until you save. Weights are scaled to add up to 100%.",
    "Nada cambia para los clientes hasta que guarde. Los pesos se escalan para sumar 100 %.",
  ),
  save: say("Save for everyone", "Guardar para todos"),
  saved: say("Saved.", "Guardado."),
  modelLeads: say(
    "A model sets the order, so the relevance weights only choose its candidates.",
    "Un modelo fija el orden, así que los pesos de relevancia solo eligen sus candidatos.",
  ),
  reset: say("Reset", "Restablecer"),
  comparison: say("Before and after", "Antes y después"),
  comparisonHint: say("At the place chosen on the Search page.", "En el lugar elegido en la página Buscar."),
  before: say("Now", "Ahora"),
  after: say("With your changes", "Con sus cambios"),
  entered: say("new", "nuevo"),
  left: say("drops out", "sale"),
  rose: (places: number) => say(`up ${count(places)}`, `sube ${count(places)}`),
  fell: (places: number) => say(`down ${count(places)}`, `baja ${count(places)}`),

  experiment: say("Try it on some customers", "Probarlo con algunos clientes"),
  experimentHint: say(
    "An experiment compares your changes with the settings in use.",
    "Un experimento compara sus cambios con los ajustes en uso.",
  ),
  name: say("Experiment's name", "Nombre del experimento"),
  metric: say("Judged by", "Se juzga por"),
  kind: say("Method", "Método"),
  start: say("Start the experiment", "Iniciar el experimento"),
  started: say(
    "The experiment is running. Follow it on the Learn page.",
    "El experimento está en curso. Sígalo en la página Aprender.",
  ),
  oneAtATime: (name: string) =>
    say(
      `“${name}” is running, and one runs at a time.`,
      `«${name}» está en curso, y solo corre uno a la vez.`,
    ),
  seeRunning: say("See its results", "Ver sus resultados"),
  stop: say("Stop that experiment", "Detener ese experimento"),

  versions: say("Versions", "Versiones"),
  version: say("Version", "Versión"),
  savedAt: say("Saved", "Guardada"),
  changes: say("Changes", "Cambios"),
  defaults: say("The defaults", "Los valores predeterminados"),
  restore: say("Restore", "Restaurar"),
  restoreVersion: (version: number) => say(`Restore version ${version}`, `Restaurar la versión ${version}`),
  restored: (version: number) =>
    say(`Version ${version} is in use again.`, `La versión ${version} está en uso de nuevo.`),
};

export const kindNames = {
  split: say("Split the users", "Dividir usuarios"),
  interleave: say("Interleave the lists", "Intercalar listas"),
};
