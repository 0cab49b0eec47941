import { common } from "../language/common";
import { count } from "../language/format";
import { say } from "../language/language";

export const text = {
  title: say("Import providers", "Importar proveedores"),
  welcome: say(
    "This store is empty. Start with a file of your providers.",
    "Aún no hay datos. Empiece con un archivo de sus proveedores.",
  ),
  hint: say("Nothing is stored until you confirm.", "No se guarda nada hasta que confirme."),
  drop: say("Drop a file here, or choose one", "Suelte un archivo aquí o elija uno"),
  formats: say(
    "CSV, Excel, JSON or GeoJSON, with an id, a place and a category for each provider",
    "CSV, Excel, JSON o GeoJSON, con id, ubicación y categoría de cada proveedor",
  ),
  columns: say("Which column is which", "Qué columna es cada campo"),
  noColumn: say("— none —", "— ninguna —"),
  moreFields: say("More fields", "Más campos"),
  oneCategory: say("Or one category for every row", "O una categoría para todas las filas"),
  unused: (columns: string[]) =>
    say(`Columns not used: ${columns.join(", ")}.`, `Columnas sin usar: ${columns.join(", ")}.`),
  check: say("Check and confirm", "Revisar y confirmar"),
  rows: say("Rows", "Filas"),
  badRows: say("Bad rows", "Filas con errores"),
  created: say("New", "Nuevos"),
  updated: say("Updated", "Actualizados"),
  unchanged: say("Unchanged", "Sin cambios"),
  row: say("Row", "Fila"),
  column: say("Column", "Columna"),
  value: say("Value", "Valor"),
  cause: say("Problem", "Problema"),
  firstOnly: (shown: number) =>
    say(`The first ${count(shown)} are listed.`, `Se listan las primeras ${count(shown)}.`),
  skipBad: say("Skip the bad rows", "Omitir las filas con errores"),
  needsColumn: (field: string) => say(`Choose the column for: ${field}.`, `Elija la columna de: ${field}.`),
  hasBadRows: say(
    "Correct the bad rows in the file, or skip them.",
    "Corrija las filas con errores en el archivo u omítalas.",
  ),
  confirm: say("Confirm the import", "Confirmar la importación"),
  importing: say("Importing…", "Importando…"),
  done: (created: number, updated: number) =>
    say(
      `Imported. New: ${count(created)}; updated: ${count(updated)}.`,
      `Importado. Nuevos: ${count(created)}; actualizados: ${count(updated)}.`,
    ),
  searchThem: say("Search them", "Buscarlos"),
};

export const mainFields = {
  id: "Id",
  name: say("Name", "Nombre"),
  lat: say("Latitude", "Latitud"),
  lon: say("Longitude", "Longitud"),
  category: common.category,
  subcategory: common.subcategory,
  price: common.price,
  rating: common.rating,
  rating_count: say("Number of ratings", "Número de calificaciones"),
};

export const otherFields = {
  location: say("Both coordinates", "Ambas coordenadas"),
  description: say("Description", "Descripción"),
  neighborhood: say("Neighbourhood", "Barrio"),
  last_active: say("Last active", "Última actividad"),
  availability: say("Availability", "Disponibilidad"),
  hours: say("Hours", "Horario"),
  service_radius_km: say("Service radius (km)", "Radio de servicio (km)"),
  active: say("Active", "Activo"),
  response_minutes: say("Minutes to respond", "Minutos de respuesta"),
  completion_rate: say("Completion rate", "Tasa de cumplimiento"),
  tags: say("Tags", "Etiquetas"),
  listing_id: say("Service's id", "Id del servicio"),
  title: say("Service's title", "Título del servicio"),
  unit: say("Unit of the price", "Unidad del precio"),
  listing_lat: say("Service's latitude", "Latitud del servicio"),
  listing_lon: say("Service's longitude", "Longitud del servicio"),
  public_place: say("Is a shop", "Es un local"),
  ...Object.fromEntries(
    [1, 2, 3, 4, 5].map((stars) => [
      `stars_${stars}`,
      say(`Ratings of ${stars} ★`, `Calificaciones de ${stars} ★`),
    ]),
  ),
  attributes: say("Attributes", "Atributos"),
  version: say("Version", "Versión"),
};

export const firestoreText = {
  hint: say(
    "Providers and weights follow their documents. What a document has is changed there.",
    "Los proveedores y los pesos siguen a sus documentos. Lo que un documento tiene se cambia allá.",
  ),
  refresh: say("Refresh", "Actualizar"),
  notFollowing: say("Changes are not arriving.", "Los cambios no están llegando."),
  documents: say("Documents", "Documentos"),
  badDocuments: say("Bad documents", "Documentos con errores"),
  asOf: say("Up to date as of", "Al día hasta"),
  waiting: say("Not yet", "Aún no"),
  lastGoodStays: say(
    "Each keeps its last good value until it is mended. A deactivation always applies.",
    "Cada uno conserva su último valor correcto hasta que se corrija. Una desactivación siempre se aplica.",
  ),
  document: say("Document", "Documento"),
  cause: text.cause,
  firstOnly: (shown: number) =>
    say(`Only the first ${count(shown)} are shown.`, `Solo se muestran los primeros ${count(shown)}.`),
};
