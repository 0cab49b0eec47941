import { say } from "./language";

/** Words that several pages use. */
export const common = {
  loading: say("Loading…", "Cargando…"),
  retry: say("Try again", "Reintentar"),
  failed: say("That did not work.", "No funcionó."),
  unreachable: say("The server does not answer.", "El servidor no responde."),
  category: say("Category", "Categoría"),
  subcategory: say("Speciality", "Especialidad"),
  radius: say("Radius", "Radio"),
  price: say("Price", "Precio"),
  rating: say("Rating", "Calificación"),
  unrated: say("no ratings", "sin calificaciones"),
  providers: say("Providers", "Proveedores"),
  provider: say("Provider's name or id", "Nombre o id del proveedor"),
  searches: say("Searches", "Búsquedas"),
  users: say("Users", "Usuarios"),
  status: say("Status", "Estado"),
  inUse: say("In use", "En uso"),
  gate: say("Gate", "Compuerta"),
  halfLife: say("Half-life of activity", "Vida media de la actividad"),
  simulated: say("Simulated", "Simulado"),
};

export const signalNames = {
  distance: say("Distance", "Distancia"),
  reputation: say("Reputation", "Reputación"),
  activity: say("Activity", "Actividad"),
  category: say("Category", "Categoría"),
  availability: say("Availability", "Disponibilidad"),
};

export const eventNames = {
  click: say("Clicks", "Clics"),
  contact: say("Contacts", "Contactos"),
  hire: say("Hires", "Contrataciones"),
};

export const keysOf = <Key extends string>(names: Record<Key, unknown>) => Object.keys(names) as Key[];
