// The calls to GEOS that Shapely makes for motion/navmesh.py on the desktop.
import loadGeos from "./geos.mjs";
import { geojsonToGeosGeom, geosGeomToGeojson } from "./geos-helpers.mjs";

const [SEGMENTS, SQUARE_CAP, MITRE_JOIN, COLLECTION] = [16, 3, 2, 7];

// Returns a function from a map to the triangles of its free space, both as JSON.
export async function loadGeometry() {
  const geos = await loadGeos();
  return (map) => {
    const made = [];
    try {
      return JSON.stringify(triangulate(geos, JSON.parse(map), made));
    } finally {
      for (const geometry of made) geos.GEOSGeom_destroy(geometry);
    }
  };
}

function triangulate(geos, { size: [width, height], obstacles, margin, mitreLimit }, made) {
  const checked = (geometry) => {
    if (!geometry) throw new Error("GEOS could not make a mesh of these obstacles.");
    return geometry;
  };
  const keep = (geometry) => made[made.push(checked(geometry)) - 1];
  const polygon = (corners) =>
    keep(geojsonToGeosGeom({ type: "Polygon", coordinates: [[...corners, corners[0]]] }, geos));
  const parts = (whole) =>
    Array.from({ length: geos.GEOSGetNumGeometries(whole) }, (_, n) => geos.GEOSGetGeometryN(whole, n));
  const grow = (part) =>
    checked(geos.GEOSBufferWithStyle(part, margin, SEGMENTS, SQUARE_CAP, MITRE_JOIN, mitreLimit));

  const grown = obstacles.flatMap((each) => parts(keep(geos.GEOSMakeValid(polygon(each)))).map(grow));
  const blocked = keep(geos.GEOSUnaryUnion(keep(collection(geos, grown))));
  const box = polygon([[width, 0], [width, height], [0, height], [0, 0]]);
  const mesh = keep(geos.GEOSConstrainedDelaunayTriangulation(keep(geos.GEOSDifference(box, blocked))));
  return parts(mesh).map((triangle) => geosGeomToGeojson(triangle, geos).coordinates[0].slice(0, 3));
}

// The collection takes over its members, and frees them with itself.
function collection(geos, members) {
  const list = geos.Module._malloc(4 * members.length + 4);
  geos.Module.HEAPU32.set(members, list / 4);
  const whole = geos.GEOSGeom_createCollection(COLLECTION, list, members.length);
  geos.Module._free(list);
  return whole;
}
