// Where a layer is shown, by the views that its kind of value declares.

import type { Port, View } from "../link/protocol";

/** Those that lie over the map, from the lowest. */
export const OVERLAYS: View[] = ["mesh", "areas", "lines", "points"];

export function shows(port: Port | undefined, ...views: View[]): boolean {
  return views.some((view) => port?.views?.includes(view));
}

export function isViewable({ views }: Port): boolean {
  return Boolean(views?.length);
}
