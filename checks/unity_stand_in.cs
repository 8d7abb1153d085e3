// The part of Unity that the importer uses, declared as in UnityCsReference. It runs the importer
// twice in the current folder, and prints the scene.
using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using UnityEngine;
using Object = UnityEngine.Object;

namespace UnityEngine
{
    public struct Vector2 { public float x, y; public Vector2(float x, float y) { this.x = x; this.y = y; } }
    public struct Vector3 { public float x, y, z; public Vector3(float x, float y, float z) { this.x = x; this.y = y; this.z = z; } }
    public struct Quaternion { public static Quaternion Euler(float x, float y, float z) => new Quaternion(); }
    public struct Color { public Color(float r, float g, float b) { } public static Color white => new Color(); }
    public struct Color32
    {
        public byte r, g, b, a;
        public byte this[int index] => new[] { r, g, b, a }[index];
        public static implicit operator Color32(Color c) => new Color32();
    }
    public struct Mathf { public const float Deg2Rad = (float)Math.PI / 180; }
    public class Debug { public static void LogWarning(object message) => throw new Exception((string)message); }
    public enum TextureFormat { RGBA32 }
    public enum LineAlignment { View, TransformZ }

    public class Object
    {
        public string name { get; set; }
        public static T Instantiate<T>(T original) where T : Object => (T)(Object)new GameObject(original.name);
        public static void DestroyImmediate(Object obj) => GameObject.All.RemoveAll(it => it.transform.Line().Any(up => up.gameObject == obj));
    }
    public class Component : Object { public GameObject gameObject { get; internal set; } }
    public class Transform : Component
    {
        public Transform parent { get; set; }
        public Vector3 localPosition { get; set; }
        public Quaternion localRotation { get; set; }
        public void SetParent(Transform parent, bool worldPositionStays) => this.parent = parent;
        public Transform Find(string n) => GameObject.All.Select(it => it.transform).FirstOrDefault(it => it.parent == this && it.gameObject.name == n);
        internal IEnumerable<Transform> Line() => parent == null ? new[] { this } : parent.Line().Concat(new[] { this });
    }
    public class GameObject : Object
    {
        internal static List<GameObject> All = new List<GameObject>();
        readonly List<Component> components = new List<Component>();
        public GameObject() : this("") { }
        public GameObject(string name) { this.name = name; transform = AddComponent<Transform>(); All.Add(this); }
        public Transform transform { get; }
        public SceneManagement.Scene scene { get; }
        public static GameObject Find(string name) => All.FirstOrDefault(it => it.name == name);
        public T AddComponent<T>() where T : Component { T own = Activator.CreateInstance<T>(); own.gameObject = this; components.Add(own); return own; }
        public T GetComponent<T>() => components.OfType<T>().FirstOrDefault();
        public T[] GetComponentsInChildren<T>() => components.OfType<T>().ToArray();
    }
    public class MeshFilter : Component { }
    public class MeshCollider : Component { }
    public class Shader : Object { public static Shader Find(string name) => new Shader(); }
    public class Material : Object { public Material(Shader shader) { } public Color color { get; set; } }
    public class Renderer : Component { public Material sharedMaterial { get; set; } }
    public class LineRenderer : Renderer
    {
        public LineAlignment alignment { get; set; }
        public float widthMultiplier { get; set; }
        public int positionCount { get; set; }
        public void SetPositions(Vector3[] positions) { if (positions.Length != positionCount) throw new Exception("positionCount"); }
    }
    public struct LOD { public LOD(float screenRelativeTransitionHeight, Renderer[] renderers) { } }
    public class LODGroup : Component { public void SetLODs(LOD[] lods) { } }

    public class Texture2D : Object
    {
        internal Color32[] pixels;
        public Texture2D(int width, int height, TextureFormat textureFormat, bool mipChain, bool linear) { }
        public Color32[] GetPixels32() => pixels;
    }
    public static class ImageConversion
    {
        // The check has put bare pixels in the place of each map, from the bottom row up.
        public static bool LoadImage(this Texture2D tex, byte[] data)
        {
            tex.pixels = Enumerable.Range(0, data.Length / 4).Select(i => new Color32 { r = data[4 * i], g = data[4 * i + 1], b = data[4 * i + 2], a = data[4 * i + 3] }).ToArray();
            return true;
        }
    }

    public class TerrainLayer : Object
    {
        public Vector2 tileSize { get; set; }
        public float smoothness { get; set; }
        public Texture2D diffuseTexture { get; set; }
        public Texture2D normalMapTexture { get; set; }
    }
    public class TreePrototype { public GameObject prefab { get; set; } }
    public struct TreeInstance { public Vector3 position; public float widthScale, heightScale, rotation; public Color32 color, lightmapColor; public int prototypeIndex; }
    public class TerrainData : Object
    {
        internal float[,] heights;
        internal float[,,] weights;
        internal bool[,] solid;
        internal TreeInstance[] trees;
        public int heightmapResolution { get; set; }
        public int alphamapResolution { get; set; }
        public Vector3 size { get; set; }
        public TerrainLayer[] terrainLayers { get; set; }
        public TreePrototype[] treePrototypes { get; set; }
        static T Fitting<T>(T map, bool fits) => fits ? map : throw new ArgumentException("out of bounds");
        public void SetHeights(int xBase, int yBase, float[,] heights) => this.heights = Fitting(heights, heights.GetLength(0) == heightmapResolution);
        public void SetAlphamaps(int x, int y, float[,,] map) => weights = Fitting(map, map.GetLength(0) == alphamapResolution && map.GetLength(2) == terrainLayers.Length);
        public void SetHoles(int xBase, int yBase, bool[,] holes) => solid = Fitting(holes, holes.GetLength(0) == heightmapResolution - 1);
        public void SetTreeInstances(TreeInstance[] instances, bool snapToHeightmap) => trees = Fitting(instances, instances.All(it => it.prototypeIndex < treePrototypes.Length));
    }
    public class Terrain : Component
    {
        public TerrainData terrainData { get; set; }
        public bool allowAutoConnect { get; set; }
        public static GameObject CreateTerrainGameObject(TerrainData assignTerrain) { var own = new GameObject(); own.AddComponent<Terrain>().terrainData = assignTerrain; return own.transform.gameObject; }
    }
    namespace SceneManagement { public struct Scene { } }
}

namespace UnityEditor
{
    public class MenuItem : Attribute { public MenuItem(string itemName) { } }
    public enum TextureImporterType { Default, NormalMap }
    public class AssetImporter : Object
    {
        public static AssetImporter GetAtPath(string path) => File.Exists(path) ? new TextureImporter() : null;
        public void SaveAndReimport() { }
    }
    public class TextureImporter : AssetImporter { public TextureImporterType textureType { get; set; } }
    public class AssetDatabase
    {
        static readonly Dictionary<string, Object> made = new Dictionary<string, Object>();
        public static string[] FindAssets(string filter) => Directory.GetFiles("Assets", filter.Split(' ')[0] + ".cs", SearchOption.AllDirectories);
        public static string GUIDToAssetPath(string guid) => guid;
        public static bool IsValidFolder(string path) => Directory.Exists(path);
        public static string CreateFolder(string parentFolder, string newFolderName) => Directory.CreateDirectory(parentFolder + "/" + newFolderName).Name;
        public static void CreateAsset(Object asset, string path) => made.Add(IsValidFolder(Path.GetDirectoryName(path)) ? path : null, asset);
        public static void SaveAssets() { }
        public static T LoadAssetAtPath<T>(string assetPath) where T : Object
        {
            if (!File.Exists(assetPath)) return made.TryGetValue(assetPath, out Object own) ? (T)own : null;
            if (typeof(T) == typeof(Texture2D)) return (T)(Object)new Texture2D(1, 1, TextureFormat.RGBA32, true, false);
            var model = new GameObject(assetPath);
            GameObject.All.Remove(model);
            return (T)(Object)model;
        }
    }
    public class EditorUtility
    {
        public static void SetDirty(Object target) { }
        public static bool DisplayDialog(string title, string message, string ok, string cancel) => throw new Exception(message);
    }
    public class PrefabUtility
    {
        public static Object InstantiatePrefab(Object assetComponentOrGameObject) => Object.Instantiate(assetComponentOrGameObject);
        public static GameObject SaveAsPrefabAsset(GameObject instanceRoot, string assetPath) => instanceRoot;
    }
    public class Undo { public static void DestroyObjectImmediate(Object objectToUndo) => Object.DestroyImmediate(objectToUndo); }
    namespace SceneManagement { public class EditorSceneManager { public static bool MarkSceneDirty(UnityEngine.SceneManagement.Scene scene) => true; } }
    namespace PackageManager { public static class Client { public static object Add(string identifier) => null; } }
}

static class StandIn
{
    static void Save<T>(string name, IEnumerable<T> items) => File.WriteAllLines(name + ".txt", items.Select(it => FormattableString.Invariant($"{it}")));

    static void Main()
    {
        Type importer = typeof(StandIn).Assembly.GetTypes().Single(it => it.Name == "LandwrightImporter");
        for (int run = 0; run < 2; run++) importer.GetMethod("Import").Invoke(null, null);
        foreach (GameObject thing in GameObject.All)
        {
            Console.WriteLine(string.Join("/", thing.transform.Line().Skip(1).Select(it => it.gameObject.name)));
            TerrainData data = thing.GetComponent<Terrain>()?.terrainData;
            if (data == null) continue;
            Vector3 at = thing.transform.localPosition, size = data.size;
            Save(thing.name + ".heights", data.heights.Cast<float>().Select(it => at.y + it * size.y));
            Save(thing.name + ".weights", data.weights.Cast<float>());
            Save(thing.name + ".solid", data.solid.Cast<bool>().Select(it => it ? 1 : 0));
            Save(thing.name + ".trees", data.trees.SelectMany(it => new[] { at.x + it.position.x * size.x, at.y + it.position.y * size.y, at.z + it.position.z * size.z }));
        }
    }
}
