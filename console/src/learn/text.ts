import { count, decimal, moment, points } from "../language/format";
import { say } from "../language/language";

export const text = {
  training: say("Training", "Entrenamiento"),
  trainingHint: say(
    "A model learns from what customers were shown and what they chose.",
    "Un modelo aprende de lo que se mostró a los clientes y de lo que eligieron.",
  ),
  shown: say("Results shown", "Resultados mostrados"),
  needed: say("Results needed", "Resultados necesarios"),
  chosen: say("Results chosen", "Resultados elegidos"),
  enough: say("There are enough results to train on.", "Hay suficientes resultados para entrenar."),
  lacking: (more: number) =>
    say(
      `Training needs ${count(more)} more shown results.`,
      `Para entrenar faltan ${count(more)} resultados mostrados.`,
    ),
  noEvents: say(
    "No click, contact or hire has been reported to /v1/events.",
    "No se ha informado ningún clic, contacto ni contratación a /v1/events.",
  ),
  train: say("Train a model", "Entrenar un modelo"),
  trainingNow: say("Training; a large log takes minutes…", "Entrenando; un registro grande tarda minutos…"),
  notTrained: say("No model was trained.", "No se entrenó ningún modelo."),
  passed: (model: number) =>
    say(`Model ${model} beats the ranking in use.`, `El modelo ${model} supera el orden en uso.`),
  notPassed: (model: number) =>
    say(
      `Model ${model} is not clearly better than the ranking in use.`,
      `El modelo ${model} no es claramente mejor que el orden en uso.`,
    ),
  lead: (z: number, needed: number) =>
    say(
      `At equal positions its lead is ${decimal(z, 1)} standard errors, and ${decimal(needed)} are needed.`,
      `A igual posición, su ventaja es de ${decimal(z, 1)} errores estándar, y se necesitan ${decimal(needed)}.`,
    ),
  quality: (searches: number) =>
    say(
      `Quality on ${count(searches)} later searches`,
      `Calidad en ${count(searches)} búsquedas posteriores`,
    ),
  qualityHint: say(
    "NDCG is 1 when what customers chose comes first.",
    "El NDCG es 1 cuando lo que eligieron los clientes aparece primero.",
  ),
  ranker: say("Ranking", "Orden"),
  importance: say("What the model relies on", "En qué se apoya el modelo"),

  models: say("Models", "Modelos"),
  model: (id: number) => (id === 0 ? rankerNames.formula : say(`Model ${id}`, `Modelo ${id}`)),
  made: say("Made", "Creado"),
  size: say("Trees × depth", "Árboles × profundidad"),
  promote: say("Promote", "Promover"),
  rollBack: say("Roll back", "Revertir"),
  promoted: say("Promoted.", "Promovido."),
  rolledBack: say("The last promotion was undone.", "Se deshizo la última promoción."),
  pinned: say(
    "The setting learning.model fixes the ranking, so a promotion has no effect until it is “live”.",
    "El ajuste learning.model fija el orden, así que promover no tiene efecto hasta que valga «live».",
  ),

  experiments: say("Experiments", "Experimentos"),
  experiment: say("Experiment", "Experimento"),
  noExperiments: say(
    "There are no experiments yet. Start one from the Tune page.",
    "Aún no hay experimentos. Inicie uno en la página Ajustar.",
  ),
  runningSince: (time: string) => say(`Running since ${moment(time)}`, `En curso desde el ${moment(time)}`),
  stoppedAt: (time: string) => say(`Stopped ${moment(time)}`, `Detenido el ${moment(time)}`),
  wins: (variant: string, metric: string) =>
    say(`“${variant}” wins: it brings more ${metric}.`, `Gana «${variant}»: trae más ${metric}.`),
  undecided: say(
    "No winner: the difference could be chance.",
    "Sin ganador: la diferencia podría ser casualidad.",
  ),
  tooFewUsers: say("Too few users to compare.", "Hay muy pocos usuarios para comparar."),
  difference: (
    other: string,
    control: string,
    { estimate, low, high }: { estimate: number; low: number; high: number },
  ) =>
    say(
      `“${other}” against “${control}”: ${points(estimate)} percentage points, plausibly from ${points(low)} to ${points(high)}.`,
      `«${other}» frente a «${control}»: ${points(estimate)} puntos porcentuales, con un margen de ${points(low)} a ${points(high)}.`,
    ),
  timeline: say(
    "The difference and its interval over time, in points",
    "La diferencia y su intervalo en el tiempo, en puntos",
  ),
  users: (users: number) => say(`${count(users)} users`, `${count(users)} usuarios`),
  estimate: say("Estimate", "Estimación"),
  low: say("At least", "Como mínimo"),
  high: say("At most", "Como máximo"),
  variant: say("Variant", "Variante"),
  stop: say("Stop it", "Detenerlo"),
  adopt: (variant: string) => say(`Give everyone “${variant}”`, `Aplicar «${variant}» a todos`),
  adopted: (variant: string) => say(`Everyone now gets “${variant}”.`, `Ahora todos reciben «${variant}».`),

  calibration: say("Calibration", "Calibración"),
  calibrationHint: say(
    "The formula's constants, estimated from the log.",
    "Las constantes de la fórmula, estimadas a partir del registro.",
  ),
  affinities: say("Related trades", "Oficios afines"),
  starValues: say("What each star is worth", "Cuánto vale cada estrella"),
  // The API says what is missing in English alone.
  missing: (what: string) =>
    say(`No proposal yet. It needs ${what}.`, "Aún no hay propuesta: falta evidencia."),
  basis: (amount: number, unit: string) => `${unit}: ${count(amount)}`,
  rehires: say("Repeat hires", "Recontrataciones"),
  proposal: say("Proposal", "Propuesta"),
  interval: say("Interval", "Intervalo"),
  apply: say("Apply the proposals", "Aplicar las propuestas"),
  applied: say(
    "Applied. The Tune page can restore the earlier version.",
    "Aplicadas. La página Ajustar permite restaurar la versión anterior.",
  ),
};

export const rankerNames = {
  formula: say("The formula", "La fórmula"),
  live: say("The live model", "El modelo en uso"),
  new: say("The new model", "El modelo nuevo"),
};

export const featureNames: Record<string, string> = {
  distance_km: say("Distance", "Distancia"),
  ring: say("Ring of cells", "Anillo de celdas"),
  same_neighborhood: say("Same neighbourhood", "Mismo barrio"),
  bayes: say("Smoothed rating", "Calificación suavizada"),
  rating_count: say("Number of ratings", "Número de calificaciones"),
  beta_quantile: say("Cautious rating", "Calificación prudente"),
  beta_variance: say("Doubt in the rating", "Duda en la calificación"),
  activity: say("Activity", "Actividad"),
  response_minutes: say("Response time", "Tiempo de respuesta"),
  completion_rate: say("Jobs completed", "Trabajos completados"),
  category_fit: say("Fit of the trade", "Ajuste del oficio"),
  price_ratio: say("Relative price", "Precio relativo"),
  hour: say("Hour", "Hora"),
  weekday: say("Day of the week", "Día de la semana"),
  availability: say("Availability", "Disponibilidad"),
  match_by_name: say("Words match the name", "Las palabras coinciden con el nombre"),
  match_share: say("Share of words matched", "Proporción de palabras encontradas"),
  match_typos: say("Typos in the match", "Errores de escritura"),
  click_lift: say("Record of clicks", "Historial de clics"),
  contact_lift: say("Record of contacts", "Historial de contactos"),
  hire_lift: say("Record of hires", "Historial de contrataciones"),
  hired_before: say("Hired before by the customer", "Ya contratado por el cliente"),
  own_rating: say("The customer's own rating", "Calificación del propio cliente"),
  price_taste: say("The customer's taste in price", "Gusto del cliente en precios"),
};
