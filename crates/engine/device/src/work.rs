//! Notes down kernels, which run once their results are read.

use crate::plan::{Content, Launch, Plan};
use crate::symbol::{SCRIPT, Script};
use crate::{Device, GROUP, Index, Symbol, Value};
use landwright_core::Result;
use landwright_core::real::Bits;
use std::cell::RefCell;
use std::collections::HashMap;
use std::fmt::Write;

/// Words that a [`Work`] will have on its device.
#[derive(Clone, Copy, PartialEq)]
pub struct Buffer(pub(crate) usize);

/// What one thread has for a device to do.
pub struct Work<'a> {
    pub device: &'a Device,
    notes: RefCell<Notes>,
}

#[derive(Default)]
struct Notes {
    contents: Vec<Content>,
    launches: Vec<Launch>,
    /// Each with its number.
    kernels: HashMap<Kernel, usize>,
}

#[derive(Hash, PartialEq, Eq)]
struct Kernel {
    body: String,
    inputs: usize,
    outputs: usize,
    is_atomic: bool,
}

impl Kernel {
    fn source(&self) -> String {
        let mut source = String::from(include_str!("prelude.wgsl"));
        let word = if self.is_atomic { "atomic<u32>" } else { "u32" };
        let read = (0..self.inputs).map(|input| format!("read> input{input}: array<u32>"));
        let written =
            (0..self.outputs).map(|output| format!("read_write> output{output}: array<{word}>"));
        for (binding, rest) in (1..).zip(read.chain(written)) {
            source += &format!("@group(0) @binding({binding}) var<storage, {rest};\n");
        }
        source
            + &format!(
                "@compute @workgroup_size({GROUP})\n\
                 fn main(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) groups: vec3u) {{\n\
                 let v0 = id.y * groups.x * {GROUP}u + id.x;\n\
                 if v0 >= constants[1] {{ return; }}\n\
                 zero = constants[0];\n{}}}\n",
                self.body
            )
    }
}

/// The number of a thread.
const THREAD: Index = Bits(Symbol::Named(0));

impl<'a> Work<'a> {
    pub fn on(device: &'a Device) -> Self {
        Self { device, notes: RefCell::default() }
    }

    fn add(&self, content: Content) -> Buffer {
        let contents = &mut self.notes.borrow_mut().contents;
        contents.push(content);
        Buffer(contents.len() - 1)
    }

    pub fn upload(&self, words: Vec<f32>) -> Buffer {
        self.add(Content::Given(words))
    }

    /// Buffers of `count` words, each of which `values` gives from its index.
    pub fn launch<Values: IntoIterator<Item = Value>>(
        &self,
        count: usize,
        values: impl FnOnce(Index) -> Values,
    ) -> Vec<Buffer> {
        let values = Vec::from_iter(values(THREAD));
        let mut script = SCRIPT.take();
        for (output, value) in values.iter().enumerate() {
            let value = script.text(value.0);
            let _ = writeln!(script.body, "output{output}[v0] = {value};");
        }
        let outputs = Vec::from_iter(values.iter().map(|_| self.add(Content::Made(count))));
        self.note(count, script, (outputs.clone(), false));
        outputs
    }

    /// Each thread offers bits to one word of a launch's buffer, which keeps the least of them, without a sign.
    pub fn lower(&self, buffer: Buffer, threads: usize, offer: impl FnOnce(Index) -> [Index; 2]) {
        let offer = offer(THREAD);
        let mut script = SCRIPT.take();
        let [word, bits] = offer.map(|part| script.text(part.0));
        let _ = writeln!(
            script.body,
            "if {bits} < atomicLoad(&output0[{word}]) {{ atomicMin(&output0[{word}], {bits}); }}"
        );
        self.note(threads, script, (vec![buffer], true));
    }

    /// Runs a body in WGSL that changes launches' buffers by atomic operations. It can name the thread's number
    /// `v0`, `input0` and on, `output0` and on, and `constants` from index 2.
    pub fn launch_written(
        &self,
        threads: usize,
        body: &str,
        constants: &[u32],
        [inputs, outputs]: [&[Buffer]; 2],
    ) {
        let script = Script::written(body, constants, inputs);
        self.note(threads, script, (outputs.into(), true));
    }

    fn note(&self, threads: usize, script: Script, (outputs, is_atomic): (Vec<Buffer>, bool)) {
        let Script { body, constants, inputs, .. } = script;
        let notes = &mut *self.notes.borrow_mut();
        let (kernel, next) = (
            Kernel { body, inputs: inputs.len(), outputs: outputs.len(), is_atomic },
            notes.kernels.len(),
        );
        let shader = *notes.kernels.entry(kernel).or_insert(next);
        let constants = [&[0, threads as u32], &constants[..]].concat();
        notes.launches.push(Launch { shader, constants, inputs, outputs, threads });
    }

    /// Does what these buffers depend on, and gives their words.
    pub fn read(self, results: &[Buffer]) -> Result<Vec<Vec<f32>>> {
        let Notes { contents, launches, kernels } = self.notes.into_inner();
        let kernels: HashMap<usize, Kernel> =
            kernels.into_iter().map(|(kernel, number)| (number, kernel)).collect();
        self.device.run(Plan::new(contents, launches, results, |shader| kernels[&shader].source()))
    }
}
