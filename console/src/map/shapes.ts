import { circle, circleMarker, polygon, type Layer, type PolylineOptions } from "leaflet";
import type { Place } from "../api/types";

/** Leaflet parses a string as HTML, so every label goes through here. */
export function plainText(content: string): HTMLElement {
  const element = document.createElement("span");
  element.textContent = content;
  return element;
}

export function labelled<Shape extends Layer>(shape: Shape, label: string): Shape {
  return shape.bindTooltip(plainText(label), { sticky: true });
}

interface Cell {
  boundary: number[][];
}

export function cellShape(cell: Cell, options: PolylineOptions) {
  return polygon(cell.boundary as [number, number][], options);
}

/** The grid around a place, the circle of its radius if it has one, and a dot on it. */
export function surroundings({ lat, lon }: Place, radiusKm?: number | null, cells: Cell[] = []): Layer[] {
  const interactive = false;
  return [
    ...cells.map((cell) => cellShape(cell, { className: "cell", interactive })),
    ...(radiusKm ? [circle([lat, lon], { radius: radiusKm * 1000, className: "radius", interactive })] : []),
    circleMarker([lat, lon], { radius: 7, className: "customer", interactive }),
  ];
}
