//! Builds the nodes that an output needs, each once, through the cache.

use crate::context::Record;
use crate::formula::Formula;
use crate::formula::Step;
use crate::graph::{Input, Link, Node, Setting};
use crate::planet::{Globe, surface_m};
use crate::{Arg, Args, Context, Frame, Graph, InputFile, Output, Reach, Value};
use landwright_core::Result;
use landwright_field::{Engine, Field, Key};
use std::sync::{Arc, OnceLock};

/// Fields are compiled by recursion, and this keeps that within a thread's stack.
const MAX_DEPTH: usize = 1000;

struct Built {
    key: Key,
    values: Vec<Value>,
    notes: Vec<String>,
    frame: Option<Frame>,
}

/// A graph with its frame, and the nodes that are built so far. Any thread may use it.
pub struct Evaluator {
    graph: Arc<Graph>,
    frame: Frame,
    globe: Option<Globe>,
    /// Where the world is a region of a planet: the same recipe on all of that.
    planet: Option<Box<Self>>,
    surface_m: Option<[Field; 3]>,
    built: Vec<OnceLock<Arc<Built>>>,
}

impl Evaluator {
    /// Without an extent in the recipe, this reads its first file to learn one.
    pub fn new(graph: Graph, engine: &Engine) -> Result<Self> {
        let world = graph.world;
        let extent_m = world.extent_m.unwrap_or(Frame::DEFAULT.extent_m);
        let tiles = world.tiles.unwrap_or(Frame::DEFAULT.tiles);
        let frame = Frame {
            extent_m,
            tiles,
            size: if world.is_tiled { tiles } else { Frame::DEFAULT.size },
            is_endless: world.is_endless,
            has_inland_seas: world.has_inland_seas,
            margin_m: world.margin_m,
            ..Frame::DEFAULT
        };
        let planet = world.planet_frames();
        let surface_m = planet.as_ref().and_then(|(whole, _)| whole.planet).map(surface_m);
        let (frame, globe) = match planet {
            Some((whole, Some(region @ Frame { planet: Some(map), .. }))) => {
                (region, Some(Globe::new(&graph, whole, map)?))
            }
            Some((whole, _)) => (whole, None),
            None => (frame, None),
        };
        let graph = Arc::new(graph);
        let unbuilt = |frame, globe, planet| Self {
            built: vec![OnceLock::new(); graph.nodes.len()],
            graph: graph.clone(),
            frame,
            globe,
            planet,
            surface_m: surface_m.clone(),
        };
        let planet = globe.as_ref().map(|globe| Box::new(unbuilt(globe.frame.clone(), None, None)));
        let mut evaluator = unbuilt(frame, globe, planet);
        let first_file =
            evaluator.graph.nodes.iter().position(|node| node.spec.reach == Reach::File);
        if let Some(node) = first_file.filter(|_| world.radius_m.is_none()) {
            if world.extent_m.is_some() {
                let spec = evaluator.graph.nodes[node].spec;
                let mut args = evaluator.args(node, |_| None);
                (spec.adjust_frame)(&mut args, &mut evaluator.frame);
            } else if let Some(frame) = evaluator.build(node, true, engine)?.frame.clone() {
                evaluator.frame = Frame {
                    is_endless: world.is_endless,
                    has_inland_seas: world.has_inland_seas,
                    margin_m: world.margin_m,
                    ..frame
                };
            }
        }
        Ok(evaluator)
    }

    pub fn graph(&self) -> &Graph {
        &self.graph
    }

    pub fn frame(&self) -> &Frame {
        &self.frame
    }

    /// The value of an output. Simulations run now; fields stay lazy until they are sampled.
    pub fn value(&self, output: &Output, engine: &Engine) -> Result<Value> {
        if self.built[output.link.node].get().is_none() {
            self.check_cost(&[output], None)?;
        }
        self.value_of(output.link, engine)
    }

    pub(crate) fn value_of(&self, link: Link, engine: &Engine) -> Result<Value> {
        if self.built[link.node].get().is_none() {
            for node in self
                .graph
                .order_by([link.node], |param| !param.is_planets || self.planet.is_none())?
            {
                self.build(node, false, engine)?;
            }
        }
        Ok(self.value_in(&self.frame, link))
    }

    /// The planet, if a node takes this input from there.
    fn planet_for(&self, node: &Node, link: Link) -> Option<&Self> {
        let mut links = node
            .settings
            .iter()
            .filter(|setting| setting.param.is_planets)
            .flat_map(Setting::links);
        self.planet.as_deref().filter(|_| links.any(|own| own.node == link.node))
    }

    /// Finds the faults that only a node itself can see, such as a cut file or a curve that turns
    /// back, without running any simulation: each node is built on stand-ins for its inputs.
    pub fn rehearse(&self, engine: &Engine) -> Result<()> {
        for (index, node) in self.graph.nodes.iter().enumerate() {
            match node.spec.reach {
                Reach::File => drop(self.build(index, false, engine)?),
                reach => {
                    let stand_in = |link: Link| {
                        let port = &self.graph.nodes[link.node].spec.outputs[link.port];
                        port.kind.is_field().then(|| Field::position(0).into())
                    };
                    let mut args = self.args(index, stand_in);
                    let cx = self.context(index, Key::default(), false, engine);
                    match reach {
                        Reach::Point => (node.spec.build)(&mut args, &cx).map(drop),
                        _ => {
                            cx.check_size(&args).and_then(|()| (node.spec.rehearse)(&mut args, &cx))
                        }
                    }
                    .map_err(|error| error.at(node.at.location()))?;
                }
            }
        }
        Ok(())
    }

    /// What the nodes built so far have assumed or changed.
    pub fn notes(&self) -> Vec<String> {
        let own = Vec::from_iter(
            self.built.iter().filter_map(OnceLock::get).flat_map(|built| built.notes.clone()),
        );
        let planets =
            self.planet.iter().flat_map(|planet| planet.notes()).filter(|note| !own.contains(note));
        planets.chain(own.iter().cloned()).collect()
    }

    /// Each node's key, with nothing built. A key changes whenever that node's outputs may.
    pub fn keys(&self) -> Result<Vec<Key>> {
        let mut keys = vec![Key::default(); self.graph.nodes.len()];
        for node in self.graph.order(0..keys.len())? {
            keys[node] = self.key(node, false, |link| link.key(keys[link.node]));
        }
        Ok(keys)
    }

    fn built(&self, node: usize) -> &Built {
        self.built[node].get().expect("nodes are built after their inputs")
    }

    /// Those of a node's outputs, if it is built.
    pub(crate) fn values_of(&self, node: usize) -> Option<&[Value]> {
        self.built[node].get().map(|built| &built.values[..])
    }

    /// The frame that a node runs in.
    pub(crate) fn frame_of(&self, node: usize) -> &Frame {
        self.globe
            .as_ref()
            .filter(|globe| globe.holds[node])
            .map_or(&self.frame, |globe| &globe.frame)
    }

    fn value_in(&self, frame: &Frame, link: Link) -> Value {
        let value = self.built(link.node).values[link.port].clone();
        match &self.globe {
            Some(globe) if self.frame_of(link.node) != frame => globe.carry(value),
            _ => value,
        }
    }

    fn context<'a>(
        &'a self,
        index: usize,
        key: Key,
        may_set_frame: bool,
        engine: &'a Engine,
    ) -> Context<'a> {
        let (node, frame) = (&self.graph.nodes[index], self.frame_of(index));
        let surface_m = frame.sphere().and(self.surface_m.as_ref());
        let (seed, record) = (self.graph.seed, Record::default());
        let planet = self.planet.as_deref().map(|planet| (planet, index));
        Context { engine, frame, planet, surface_m, seed, may_set_frame, node, key, record }
    }

    fn build(&self, index: usize, may_set_frame: bool, engine: &Engine) -> Result<&Built> {
        if let Some(built) = self.built[index].get() {
            return Ok(built);
        }
        // No lock is held while a node runs: a thread that waits on it might be needed by it.
        let node = &self.graph.nodes[index];
        for link in node.settings.iter().flat_map(Setting::links) {
            self.planet_for(node, link).map(|planet| planet.value_of(link, engine)).transpose()?;
        }
        let source = |link| self.planet_for(node, link).unwrap_or(self);
        let key =
            self.key(index, may_set_frame, |link| link.key(source(link).built(link.node).key));
        let built = match engine.cache.get(key) {
            Some(built) => built,
            None => {
                let cx = self.context(index, key, may_set_frame, engine);
                cx.progress(0.0)?;
                let mut args = self.args(index, |link| Some(source(link).value_in(cx.frame, link)));
                // A node may sample its inputs, and a formula can make them deeper than any output.
                for arg in args.values() {
                    if let Arg::Value(value) = arg {
                        check_depth(value, node)?;
                    }
                }
                let values = engine.timed(&node.name, || (node.spec.build)(&mut args, &cx));
                let values = values.map_err(|error| error.at(node.at.location()))?;
                let values = values
                    .into_iter()
                    .zip(0..)
                    .map(|(value, port)| label(value, node, Link { node: index, port }.key(key)));
                let Record { notes, frame, bytes, .. } = cx.record;
                let built = Arc::new(Built {
                    key,
                    values: values.collect::<Result<_>>()?,
                    notes: notes.take(),
                    frame: frame.take(),
                });
                engine.cache.put(key, built.clone(), bytes.get());
                built
            }
        };
        Ok(self.built[index].get_or_init(|| built))
    }

    /// An input for which `output` has no value is left out.
    fn args(&self, index: usize, output: impl Fn(Link) -> Option<Value>) -> Args {
        let arg = |setting @ Setting { param, input, .. }: &Setting| match input {
            Input::Plain(arg) => Some(arg.clone()),
            Input::Link(link) => output(*link).map(Arg::Value),
            // A node's name alone hands on all that it knows of its field.
            Input::Formula(Formula(steps))
                if matches!(steps[..], [Step::Node(_)]) && param.hard.is_none() =>
            {
                setting.links().into_iter().find_map(&output).map(Arg::Value)
            }
            Input::Formula(formula) => {
                let field = |link| {
                    output(link).expect("formulas are checked to name fields").fields.swap_remove(0)
                };
                let field = formula.field(self.frame_of(index).extent_m, field);
                let clamped = param.hard.map(|(low, high)| field.clamp(low as f32, high as f32));
                Some(Arg::Value(clamped.unwrap_or(field).into()))
            }
        };
        self.graph.nodes[index]
            .settings
            .iter()
            .filter_map(|setting| Some((setting.param.name, arg(setting)?)))
            .collect()
    }

    /// Hashes all that a node's outputs depend on. Its name is there for notes and timings.
    fn key(&self, index: usize, may_set_frame: bool, key_of: impl Fn(Link) -> Key) -> Key {
        let node = &self.graph.nodes[index];
        let head =
            format!("{} {} {:?} {may_set_frame}", node.spec.op, node.name, self.frame_of(index));
        node.settings.iter().fold(Key::default().with(head), |key, Setting { param, input, .. }| {
            let key = key.with(param.name);
            match input {
                Input::Link(link) => key.with(key_of(*link)),
                Input::Formula(formula) => formula.0.iter().fold(key, |key, step| match step {
                    Step::Number(number) => key.with(format!("{number:?}")),
                    Step::Position(axis) => key.with(format!("position {axis}")),
                    Step::Extent(axis) => key.with(format!("extent {axis}")),
                    Step::Node(link) => key.with(key_of(*link)),
                    Step::Call(name, count, _) => key.with(format!("call {name} {count}")),
                }),
                Input::Plain(Arg::File(file)) => with_file(key, file),
                Input::Plain(Arg::Files(files)) => {
                    files.groups.iter().fold(key.with(files.own.to_string()), |key, group| {
                        group.iter().fold(key.with("group"), |key, file| with_file(key, file))
                    })
                }
                Input::Plain(Arg::Number(number)) => key.with(number.to_le_bytes()),
                Input::Plain(Arg::Flag(flag)) => key.with([u8::from(*flag)]),
                Input::Plain(Arg::Seed(seed)) => key.with(seed.to_le_bytes()),
                Input::Plain(Arg::Text(text)) => key.with(text),
                Input::Plain(Arg::Points(points)) => key.with(format!("{points:?}")),
                Input::Plain(Arg::Colours(colours)) => key.with(format!("{colours:?}")),
                Input::Plain(Arg::Tables(tables)) => key.with(&tables.fingerprint),
                Input::Plain(Arg::Value(_)) => unreachable!("values come by links"),
            }
        })
    }
}

fn with_file(key: Key, file: &InputFile) -> Key {
    file.with_sidecars().fold(key, |key, file| key.with(&file.path).with(&file.hash))
}

fn check_depth(value: &Value, node: &Node) -> Result<()> {
    if value.fields.iter().any(|field| field.depth() > MAX_DEPTH) {
        let message = format!("`{}` ends too long a chain of operations", node.name);
        return Err(node.at.error(
            message,
            format!("keep chains under {MAX_DEPTH} operations, which is about 200 nodes"),
        ));
    }
    Ok(())
}

/// Marks a value's fields as the node's own.
fn label(value: Value, node: &Node, key: Key) -> Result<Value> {
    check_depth(&value, node)?;
    Ok(value.map_fields(|field, channel| {
        field.output_of(node.name.as_str().into(), key.with([channel]))
    }))
}
