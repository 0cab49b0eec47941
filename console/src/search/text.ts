import type { Schemas } from "../api/types";
import { count, decimal, kilometres } from "../language/format";
import { say } from "../language/language";

export const text = {
  need: say("What do you need?", "¿Qué necesita?"),
  needExample: say("A trade, a problem or a name", "Un oficio, un problema o un nombre"),
  search: say("Search", "Buscar"),
  any: say("Any", "Cualquiera"),
  sort: say("Order", "Orden"),
  map: say(
    "Map of the search. Click to search elsewhere.",
    "Mapa de la búsqueda. Haga clic para buscar en otro lugar.",
  ),
  results: say("Ranked providers", "Proveedores en orden"),
  within: (km: number) => say(`within ${kilometres(km)}`, `a menos de ${kilometres(km)}`),
  understood: (meaning: string) => say(`Understood as ${meaning}.`, `Se entendió como ${meaning}.`),
  understoodName: say("Understood as a provider's name.", "Se entendió como el nombre de un proveedor."),
  closest: say("Closest:", "Lo más parecido:"),
  more: say("Show more", "Mostrar más"),
  score: say("Score", "Puntaje"),
  related: say("related trade", "oficio afín"),
  explored: say("exploring", "exploración"),
  byModel: say(
    "A model sets this order; the bars show the formula's score.",
    "Un modelo fija este orden; las barras muestran el puntaje de la fórmula.",
  ),

  price: say("Reference price", "Precio de referencia"),
  priceNeedsSpeciality: say(
    "Choose a speciality to see what it should cost.",
    "Elija una especialidad para ver cuánto debería costar.",
  ),
  fewPrices: say(
    "Too few prices here for a reference.",
    "Hay muy pocos precios aquí para dar una referencia.",
  ),
  prices: (used: number) => say(`from ${count(used)} prices`, `con ${count(used)} precios`),
  outliers: (left: number) => say(`outliers left out: ${count(left)}`, `atípicos excluidos: ${count(left)}`),
  mean: say("Mean", "Promedio"),
  typical: say("Middle half of prices", "Mitad central de precios"),
  economy: say("Economy", "Económico"),
  premium: say("Premium", "Prémium"),
  histogram: say("Providers by price", "Proveedores por precio"),

  why: say("Why is someone missing?", "¿Por qué falta alguien?"),
  ask: say("Ask", "Preguntar"),
  listed: (rank: number) =>
    say(`is in the list, at number ${count(rank)}.`, `está en la lista, en el puesto ${count(rank)}.`),
  below: (rank: number) =>
    say(
      `ranks ${count(rank)}, below those listed.`,
      `ocupa el puesto ${count(rank)}, por debajo de los listados.`,
    ),
  formulaRank: (rank: number) =>
    say(`By the formula alone: ${count(rank)}.`, `Solo con la fórmula: ${count(rank)}.`),
  gap: (name: string, score: number) =>
    say(
      `Score lost to ${name}, the last listed (${decimal(score, 3)}):`,
      `Puntaje que pierde frente a ${name}, el último listado (${decimal(score, 3)}):`,
    ),
};

export const sortNames = {
  relevance: say("Relevance", "Relevancia"),
  rating: say("Best rated", "Mejor calificados"),
  distance: say("Favour the near", "Priorizar cercanía"),
  nearest: say("Nearest first", "Más cercanos"),
  cheapest: say("Cheapest first", "Más baratos"),
};

export const notices: Record<NonNullable<Schemas["SearchResponse"]["notice"]>["code"], string> = {
  no_providers: say("There are no active providers.", "No hay proveedores activos."),
  unknown_category: say("Nobody offers this category.", "Nadie ofrece esta categoría."),
  unknown_subcategory: say("Nobody offers this speciality.", "Nadie ofrece esta especialidad."),
  words_not_understood: say(
    "These words match no trade and no name.",
    "Estas palabras no coinciden con ningún oficio ni nombre.",
  ),
  words_left_out: say(
    "Nobody here matches some of the words, so they were left out.",
    "Nadie aquí coincide con algunas palabras, así que se omitieron.",
  ),
  filtered_out: say("The filters leave nobody.", "Los filtros no dejan a nadie."),
  nobody_within_radius: say(
    "Nobody offers this within the radius. Widen it, or click elsewhere.",
    "Nadie ofrece esto dentro del radio. Amplíelo o haga clic en otro lugar.",
  ),
};

export const exclusions: Record<NonNullable<Schemas["Diagnosis"]["excluded_by"]>, string> = {
  inactive: say("is inactive.", "está inactivo."),
  name: say("does not match the words.", "no coincide con las palabras."),
  excluded: say("is excluded by the search.", "está excluido por la búsqueda."),
  trade: say("does not offer this trade or a related one.", "no ofrece este oficio ni uno afín."),
  radius: say("is outside the radius.", "está fuera del radio."),
  service_radius: say("does not travel this far.", "no se desplaza hasta aquí."),
  rings: say(
    "is outside the rings of cells that are searched.",
    "está fuera de los anillos de celdas consultados.",
  ),
  min_rating: say("is rated below the minimum.", "tiene una calificación inferior a la mínima."),
  price: say("is outside the price range.", "está fuera del rango de precios."),
  tags: say("lacks a required tag.", "no tiene una etiqueta requerida."),
  available: say("is not available now.", "no está disponible ahora."),
  filter: say("does not pass the filter.", "no cumple el filtro."),
};
