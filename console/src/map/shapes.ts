import { polygon, type Layer, type PolylineOptions } from "leaflet";

/** Leaflet parses a string as HTML, so every label goes through here. */
export function plainText(content: string): HTMLElement {
  const element = document.createElement("span");
  element.textContent = content;
  return element;
}

export function labelled<Shape extends Layer>(shape: Shape, label: string): Shape {
  return shape.bindTooltip(plainText(label), { sticky: true });
}

export function cellShape(cell: { boundary: number[][] }, options: PolylineOptions) {
  return polygon(cell.boundary as [number, number][], options);
}
