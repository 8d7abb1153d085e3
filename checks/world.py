"""A build's files as GDAL reads them, and what must hold for the rivers of any world."""

import json
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pyogrio.raw
import rasterio
import shapely
from numpy.typing import NDArray

from program import Program

Floats = NDArray[np.float64]


class Raster:
    """A file's first band, with NaN for nodata."""

    def __init__(self, path: Path) -> None:
        with rasterio.open(path) as file:
            self.values: Floats = file.read(1, masked=True).astype(np.float64).filled(np.nan)
            self.crs, self.transform, self.bounds = file.crs, file.transform, file.bounds

    def cells(self, points: Floats) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
        """The row and column under each point, which must lie on the raster."""
        columns, rows = ~self.transform @ (points[:, 0], points[:, 1])
        height, width = self.values.shape
        assert ((rows >= 0) & (rows < height) & (columns >= 0) & (columns < width)).all()
        return rows.astype(np.intp), columns.astype(np.intp)

    def at(self, points: Floats) -> Floats:
        return self.values[self.cells(points)]


@dataclass(frozen=True)
class River:
    points: Floats
    """x, y and the water level, downstream."""
    discharge_m3s: float
    into: str
    name: str | None


class World:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.ground, self.water = Raster(folder / "height.tif"), Raster(folder / "water.tif")
        facts, _, shapes, columns = pyogrio.raw.read(folder / "rivers.geojson")
        column = dict(zip(facts["fields"], columns, strict=True))
        lines = (shapely.get_coordinates(line, include_z=True) for line in shapely.from_wkb(shapes))
        names = column.get("name", [None] * len(shapes))
        rows = zip(column["id"], lines, column["discharge_m3s"], column["into"], names, strict=True)
        self.rivers = {
            str(key): River(line, flow, str(into).strip('"'), name)
            for key, line, flow, into, name in rows
        }
        assert len(self.rivers) == len(shapes), "two rivers share an id"
        self.rivers_crs = rasterio.CRS.from_user_input(facts["crs"])

    def lakes(self) -> list[tuple[dict[str, float], shapely.Polygon]]:
        """The properties and the outline of each."""
        path = self.folder / "lakes.geojson"
        features = json.loads(path.read_text())["features"] if path.exists() else []
        return [(f["properties"], shapely.geometry.shape(f["geometry"])) for f in features]

    def is_lake(self) -> NDArray[np.bool_]:
        """Where water stands at the level of a lake."""
        levels = [facts["level_m"] for facts, _ in self.lakes()]
        is_level = np.zeros(self.water.values.shape, bool)
        for level in levels:
            is_level |= np.abs(self.ground.values + self.water.values - level) < 0.01
        return is_level & (self.water.values > 0)

    def river_points(self) -> Floats:
        return np.concatenate([river.points for river in self.rivers.values()])

    def assert_rivers_overlay_the_ground(self) -> None:
        assert self.rivers_crs == self.ground.crs
        points = self.river_points()
        assert (self.water.at(points) > 0).all(), "a river runs over dry ground"
        assert (points[:, 2] >= self.ground.at(points)).all(), "water lies under the ground"

    def assert_rivers_run_down_to(self, ends: set[str]) -> None:
        """Each reaches one of `ends`, by itself or through others."""
        for key, river in self.rivers.items():
            assert (np.diff(river.points[:, 2]) <= 0).all(), f"{key} rises"
            assert self.arrives(river), f"{key} does not reach {river.into}"
            passed = {key}
            while river.into in self.rivers:
                assert river.into not in passed, f"{key} runs in a ring"
                passed.add(river.into)
                river = self.rivers[river.into]
            assert river.into in ends, f"{key} ends in {river.into}"

    def arrives(self, river: River) -> bool:
        mouth = river.points[-1:]
        if river.into in self.rivers:
            line = shapely.LineString(self.rivers[river.into].points)
            # A planet's map is cut at the date line, and its two ends are one place.
            west, _, east, _ = self.ground.bounds
            if abs(mouth[0, 0] - line.coords[0][0]) > east - west - self.ground.transform.a:
                mouth = mouth * [-1, 1, 1] + [west + east, 0, 0]
            joint = line.interpolate(line.project(shapely.Point(mouth[0])))
            is_near = joint.distance(shapely.Point(mouth[0])) < self.ground.transform.a
            return bool(is_near and joint.z <= mouth[0, 2] + 0.01)
        (row,), (column,) = self.ground.cells(mouth)
        around = self.ground.values[max(row - 2, 0) : row + 3, max(column - 2, 0) : column + 3]
        if river.into == "edge":
            return bool(np.count_nonzero(np.isfinite(around)) < 25)
        if river.into == "sea":
            return bool(mouth[0, 2] == 0 and self.ground.at(mouth)[0] <= 0)
        return bool(self.water.at(mouth)[0] > 0)


def wandering_island(landwright: Program, folder: Path) -> Path:
    """The recipe of `island`, with `meander` and `delta` added."""
    recipe = landwright.run("new", "island").split("[outputs]")[0]
    (folder / "wild.toml").write_text(
        recipe + '[nodes.bent_rivers]\nop = "meander"\nrivers = "ground"\nheight = "ground.bare"\n'
        '[nodes.mouths]\nop = "delta"\nrivers = "bent_rivers"\nheight = "ground.bare"\n'
        'lake_depth = "ground.lake_depth"\n[outputs]\n'
        + "".join(f'{name} = "mouths"\n' for name in ("height", "water", "rivers"))
    )
    return folder / "wild.toml"
