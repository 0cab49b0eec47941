import { say } from "../language/language";

export const text = {
  zoomIn: say("Zoom in", "Acercar"),
  zoomOut: say("Zoom out", "Alejar"),
  pickCenter: say("Search at the map's centre", "Buscar en el centro del mapa"),
  streets: say("Street map", "Mapa de calles"),
  streetsHelp: say(
    "The console contacts no other host unless you name a tile server here. That server then sees which areas are viewed. Leave it empty for none.",
    "La consola no contacta otro servidor salvo que indique aquí uno de teselas. Ese servidor verá qué zonas se consultan. Déjelo vacío para no usar ninguno.",
  ),
  address: say("Tile address", "Dirección de las teselas"),
  credit: say("Credit", "Crédito"),
  save: say("Save and reload", "Guardar y recargar"),
};
