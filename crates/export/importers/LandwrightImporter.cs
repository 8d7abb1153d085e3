// Builds the scene of this Landwright export in Unity 2021.3 or later.
// Copy the folder into Assets, and choose it under Tools > Landwright. Running it again updates the scene.
#if UNITY_EDITOR
using System;
using System.Collections.Generic;
using System.Globalization;
using System.IO;
using System.Linq;
using System.Runtime.Serialization.Json;
using UnityEditor;
using UnityEditor.SceneManagement;
using UnityEngine;
using Object = UnityEngine.Object;

namespace Landwright.World_EXPORT_ID
{
    // The parts of manifest.json and places.json that are read.
    public class Manifest
    {
        public int[] samples;
        public float[] terrain_size;
        public Axes axes;
        public Tile[] tiles;
        public Layer[] materials;
        public string places;
        public Standing standing;
        public Meshed water, caves;
        public string[] files;
    }
    public class Axes { public float units_per_metre; }
    public class Tile { public int x, z; public string height, holes; public string[] splat; public float[] position; }
    public class Layer { public string name; public float tile_m, roughness; public Textures textures; }
    public class Textures { public string color, normal; }
    public class Standing { public PlantList plants; public string town; }
    public class PlantList { public string list; public int levels; }
    public class Meshed { public string mesh; }
    public class Places { public Place[] settlements, roads; }
    public class Place { public ulong id; public string name; public float[] point, widths; public float[][] points; }

    public class LandwrightImporter
    {
        const string Id = "EXPORT_ID";
        const string GltfPackage = "com.unity.cloud.gltfast";
        const float RoadLift = 0.1f;
        static readonly Color RoadColor = new Color(0.54f, 0.47f, 0.38f);
        // The share of the screen's height down to which each level of detail shows.
        static readonly float[] DetailHeights = { 0.3f, 0.08f, 0.004f };
        static readonly string[] Groups = { "Terrain", "Water", "Caves", "Buildings", "Roads", "Settlements" };

        readonly string folder;
        readonly Manifest manifest;
        GameObject root;

        LandwrightImporter(string folder)
        {
            this.folder = folder;
            manifest = Read<Manifest>("manifest.json");
        }

        [MenuItem("Tools/Landwright/Import World " + Id)]
        public static void Import()
        {
            string script = AssetDatabase.FindAssets("LandwrightImporter t:MonoScript")
                .Select(AssetDatabase.GUIDToAssetPath)
                .First(path => File.ReadAllText(path).Contains(Id));
            var importer = new LandwrightImporter(script.Substring(0, script.LastIndexOf('/') + 1));
            if (importer.CanReadModels()) importer.Build();
        }

        T Read<T>(string file)
        {
            using (var stream = File.OpenRead(folder + file))
                return (T)new DataContractJsonSerializer(typeof(T)).ReadObject(stream);
        }

        T Load<T>(string file) where T : Object => AssetDatabase.LoadAssetAtPath<T>(folder + file);

        // An asset of an earlier run is changed in place, so that all references to it hold.
        T Kept<T>(string name, Func<T> make) where T : Object
        {
            T asset = Load<T>("Imported/" + name);
            if (asset == null) AssetDatabase.CreateAsset(asset = make(), folder + "Imported/" + name);
            EditorUtility.SetDirty(asset);
            return asset;
        }

        bool CanReadModels()
        {
            string model = manifest.files.FirstOrDefault(file => file.EndsWith(".glb"));
            if (model == null || Load<GameObject>(model) != null) return true;
            string question = "Plants and buildings need Unity's package glTFast. Install it, and then import again?";
            if (EditorUtility.DisplayDialog("Landwright", question, "Install", "Cancel"))
                UnityEditor.PackageManager.Client.Add(GltfPackage);
            return false;
        }

        void Build()
        {
            if (!AssetDatabase.IsValidFolder(folder + "Imported")) AssetDatabase.CreateFolder(folder.TrimEnd('/'), "Imported");
            string title = "Landwright " + folder.Substring("Assets/".Length).TrimEnd('/').Replace('/', ' ');
            root = GameObject.Find(title);
            if (root == null) root = new GameObject(title);
            foreach (Transform earlier in Groups.Select(root.transform.Find).Where(found => found != null))
                Undo.DestroyObjectImmediate(earlier.gameObject);

            TerrainLayer[] layers = manifest.materials.Select(MakeLayer).ToArray();
            GameObject ground = Child(root, new GameObject(), "Terrain");
            TerrainData[] terrains = manifest.tiles.Select(tile => MakeTerrain(tile, layers, ground)).ToArray();
            AddModel("Water", manifest.water.mesh, false);
            AddModel("Caves", manifest.caves?.mesh, true);
            AddModel("Buildings", manifest.standing?.town, true);
            AddPlants(manifest.standing?.plants, terrains);
            if (manifest.places != null) AddPlaces(Read<Places>(manifest.places));
            AssetDatabase.SaveAssets();
            EditorSceneManager.MarkSceneDirty(root.scene);
        }

        static GameObject Child(GameObject parent, GameObject child, string name)
        {
            child.name = name;
            child.transform.SetParent(parent.transform, false);
            return child;
        }

        static Vector3 Point(float[] xyz) => new Vector3(xyz[0], xyz[1], xyz[2]);

        TerrainLayer MakeLayer(Layer source)
        {
            TerrainLayer layer = Kept(source.name + ".terrainlayer", () => new TerrainLayer());
            float side = source.tile_m * manifest.axes.units_per_metre;
            layer.tileSize = new Vector2(side, side);
            layer.smoothness = 1 - source.roughness;
            if (source.textures == null) return layer;
            var normals = (TextureImporter)AssetImporter.GetAtPath(folder + source.textures.normal);
            normals.textureType = TextureImporterType.NormalMap;
            normals.SaveAndReimport();
            layer.diffuseTexture = Load<Texture2D>(source.textures.color);
            layer.normalMapTexture = Load<Texture2D>(source.textures.normal);
            return layer;
        }

        // From the south-west corner, and past Unity's import, which would compress them.
        Color32[] Pixels(string file)
        {
            var picture = new Texture2D(2, 2, TextureFormat.RGBA32, false, true);
            ImageConversion.LoadImage(picture, File.ReadAllBytes(folder + file));
            Color32[] pixels = picture.GetPixels32();
            Object.DestroyImmediate(picture);
            return pixels;
        }

        TerrainData MakeTerrain(Tile tile, TerrainLayer[] layers, GameObject parent)
        {
            string name = $"Terrain_{tile.x}_{tile.z}";
            int side = manifest.samples[0], cells = side - 1;
            TerrainData data = Kept(name + ".asset", () => new TerrainData());
            // A new resolution changes the size, so that comes second.
            data.heightmapResolution = side;
            data.size = Point(manifest.terrain_size);
            byte[] raw = File.ReadAllBytes(folder + tile.height);
            var heights = new float[side, side];
            for (int at = 0; at < side * side; at++)
                heights[at / side, at % side] = (raw[2 * at] | raw[2 * at + 1] << 8) / 65536f;
            data.SetHeights(0, 0, heights);

            data.alphamapResolution = cells;
            data.terrainLayers = layers;
            var weights = new float[cells, cells, layers.Length];
            for (int map = 0; map < tile.splat.Length; map++)
            {
                Color32[] pixels = Pixels(tile.splat[map]);
                for (int layer = 4 * map; layer < Math.Min(4 * map + 4, layers.Length); layer++)
                    for (int at = 0; at < pixels.Length; at++)
                        weights[at / cells, at % cells, layer] = pixels[at][layer % 4] / 255f;
            }
            data.SetAlphamaps(0, 0, weights);

            Color32[] holes = tile.holes == null ? null : Pixels(tile.holes);
            var isSolid = new bool[cells, cells];
            for (int at = 0; at < cells * cells; at++) isSolid[at / cells, at % cells] = holes == null || holes[at].r > 127;
            data.SetHoles(0, 0, isSolid);

            GameObject terrain = Child(parent, Terrain.CreateTerrainGameObject(data), name);
            terrain.transform.localPosition = Point(tile.position);
            terrain.GetComponent<Terrain>().allowAutoConnect = true;
            return data;
        }

        void AddModel(string group, string file, bool isSolid)
        {
            if (file == null) return;
            GameObject model = Child(root, (GameObject)PrefabUtility.InstantiatePrefab(Load<GameObject>(file)), group);
            foreach (MeshFilter part in model.GetComponentsInChildren<MeshFilter>().Where(_ => isSolid))
                part.gameObject.AddComponent<MeshCollider>();
        }

        // A terrain turns only the trees that have a LODGroup.
        GameObject PlantPrefab(string model, int levels)
        {
            if (!manifest.files.Contains($"plants/{model}.glb")) return AssetDatabase.LoadAssetAtPath<GameObject>(model);
            var plant = new GameObject(model);
            var details = new LOD[levels];
            for (int level = 0; level < levels; level++)
            {
                string file = level == 0 ? $"plants/{model}.glb" : $"plants/{model}_lod{level}.glb";
                GameObject shown = Child(plant, Object.Instantiate(Load<GameObject>(file)), "LOD" + level);
                details[level] = new LOD(DetailHeights[level], shown.GetComponentsInChildren<Renderer>());
            }
            plant.AddComponent<LODGroup>().SetLODs(details);
            GameObject prefab = PrefabUtility.SaveAsPrefabAsset(plant, $"{folder}Imported/{model}.prefab");
            Object.DestroyImmediate(plant);
            return prefab;
        }

        void AddPlants(PlantList plants, TerrainData[] terrains)
        {
            var prototypes = new List<TreePrototype>();
            var numbers = new Dictionary<string, int>();
            Dictionary<(int, int), List<TreeInstance>> trees = manifest.tiles.ToDictionary(tile => (tile.x, tile.z), _ => new List<TreeInstance>());
            float[] size = manifest.terrain_size;
            int lastX = manifest.tiles.Max(tile => tile.x), lastZ = manifest.tiles.Max(tile => tile.z);
            foreach (string line in plants == null ? new string[0] : File.ReadLines(folder + plants.list).Skip(1))
            {
                string[] row = line.Split(',');
                Func<int, float> cell = column => float.Parse(row[column], CultureInfo.InvariantCulture);
                if (!numbers.TryGetValue(row[1], out int number))
                {
                    GameObject prefab = PlantPrefab(row[1], plants.levels);
                    numbers[row[1]] = number = prefab == null ? -1 : prototypes.Count;
                    if (prefab == null) Debug.LogWarning($"The project has no asset {row[1]}, so its plants are left out.");
                    else prototypes.Add(new TreePrototype { prefab = prefab });
                }
                if (number < 0) continue;
                float east = cell(2) / size[0], north = cell(4) / size[2];
                int x = Math.Min((int)east, lastX), z = Math.Min((int)north, lastZ);
                trees[(x, z)].Add(new TreeInstance
                {
                    prototypeIndex = number,
                    position = new Vector3(east - x, (cell(3) - manifest.tiles[0].position[1]) / size[1], north - z),
                    rotation = cell(5) * Mathf.Deg2Rad,
                    widthScale = cell(6),
                    heightScale = cell(6),
                    color = Color.white,
                    lightmapColor = Color.white,
                });
            }
            for (int index = 0; index < terrains.Length; index++)
            {
                // The old trees must not outlast their prototypes.
                terrains[index].SetTreeInstances(new TreeInstance[0], false);
                terrains[index].treePrototypes = prototypes.ToArray();
                terrains[index].SetTreeInstances(trees[(manifest.tiles[index].x, manifest.tiles[index].z)].ToArray(), false);
            }
        }

        void AddPlaces(Places places)
        {
            // This shader is in every render pipeline.
            Material surface = Kept("Road.mat", () => new Material(Shader.Find("Sprites/Default")) { color = RoadColor });
            GameObject roads = Child(root, new GameObject(), "Roads"), settlements = Child(root, new GameObject(), "Settlements");
            foreach (Place road in places.roads)
            {
                GameObject own = Child(roads, new GameObject(), road.name ?? "Road " + road.id);
                own.transform.localRotation = Quaternion.Euler(90, 0, 0);
                var line = own.AddComponent<LineRenderer>();
                line.alignment = LineAlignment.TransformZ;
                line.sharedMaterial = surface;
                line.widthMultiplier = road.widths.Average();
                line.positionCount = road.points.Length;
                line.SetPositions(road.points.Select(at => new Vector3(at[0], at[1] + RoadLift, at[2])).ToArray());
            }
            foreach (Place place in places.settlements)
                Child(settlements, new GameObject(), place.name ?? "Settlement " + place.id).transform.localPosition = Point(place.point);
        }
    }
}
#endif
