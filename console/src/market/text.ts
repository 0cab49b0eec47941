import { count } from "../language/format";
import { say } from "../language/language";

export const text = {
  period: say("Period", "Periodo"),
  lastDays: (days: number) => say(`Last ${count(days)} days`, `Últimos ${count(days)} días`),
  open: say("Open", "Abrir"),
  funnel: say("Funnel", "Embudo"),
  funnelHint: say("Searches that led to each step.", "Búsquedas que llegaron a cada paso."),
  noSearches: say("No customer searched in this period.", "Ningún cliente buscó en este periodo."),
  byDay: say("Day by day", "Día a día"),
  empty: say("Searches with no result", "Búsquedas sin resultados"),
  providersShown: say("Providers shown", "Proveedores mostrados"),
  topTenth: say("Views of the top tenth", "Vistas del 10 % más visto"),
  unmet: say("Unmet demand", "Demanda sin atender"),
  unmetHint: say(
    "Where customers searched and found nobody, by H3 cell.",
    "Dónde buscaron los clientes sin encontrar a nadie, por celda H3.",
  ),
  noUnmet: say("No unmet demand in this period.", "No hay demanda sin atender en este periodo."),
  busiest: say("Most providers", "Más proveedores"),
  anyTrade: say("any trade", "cualquier oficio"),
  trade: say("Trade", "Oficio"),
  place: say("Place", "Lugar"),
  words: say("Words that matched nothing", "Palabras sin coincidencias"),
  wordsHint: say(
    "Trades to recruit, or words to add to the catalogue.",
    "Oficios por reclutar o palabras por añadir al catálogo.",
  ),
  noWords: say("None in this period.", "Ninguna en este periodo."),

  back: say("← The whole market", "← Todo el mercado"),
  inactive: say("Inactive", "Inactivo"),
  lastActive: say("Last active", "Última actividad"),
  neighborhood: say("Neighbourhood", "Barrio"),
  hours: say("Hours", "Horario"),
  travels: say("Travels up to", "Se desplaza hasta"),
  responds: say("Responds in", "Responde en"),
  listings: say("Services", "Servicios"),
  whereabouts: say("Map of the provider's place", "Mapa de la ubicación del proveedor"),
  weeks: say("Week by week", "Semana a semana"),
  week: say("Week of", "Semana del"),
  impressions: say("Times shown", "Veces mostrado"),
  position: say("Mean position", "Posición media"),
  neverShown: say(
    "No search showed this provider in this period.",
    "Ninguna búsqueda mostró a este proveedor en este periodo.",
  ),
};
