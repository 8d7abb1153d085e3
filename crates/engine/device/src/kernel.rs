//! Puts a shader together, and runs it.

use crate::symbol::{SCRIPT, Script};
use crate::{Buffer, Device, GROUP, Index, Symbol, Value};
use landwright_core::real::Bits;

/// Buffers of `count` words, each of which `values` gives from its index.
pub fn launch<Values: IntoIterator<Item = Value>>(
    device: &Device,
    count: usize,
    values: impl FnOnce(Index) -> Values,
) -> Vec<Buffer> {
    let values: Vec<Value> = values(Bits(Symbol::Named(0))).into_iter().collect();
    let mut script = SCRIPT.take();
    for (output, value) in values.iter().enumerate() {
        let value = script.text(value.0);
        script.body += &format!("output{output}[v0] = {value};\n");
    }
    let outputs: Vec<Buffer> = values.iter().map(|_| device.buffer(count)).collect();
    let Script { body, constants, inputs, .. } = script;
    run(device, count, (&body, "u32"), &constants, [&inputs, &outputs]);
    outputs
}

/// Runs a body in WGSL that changes its outputs by atomic operations. It can name the thread's number
/// `v0`, `input0` and on, `output0` and on, and `constants` from index 2.
pub fn launch_written(
    device: &Device,
    threads: usize,
    body: &str,
    constants: &[u32],
    buffers: [&[Buffer]; 2],
) {
    run(device, threads, (body, "atomic<u32>"), constants, buffers);
}

fn run(
    device: &Device,
    threads: usize,
    (body, word): (&str, &str),
    constants: &[u32],
    [inputs, outputs]: [&[Buffer]; 2],
) {
    let mut source = String::from(include_str!("prelude.wgsl"));
    let read = (0..inputs.len()).map(|input| format!("read> input{input}: array<u32>"));
    let written =
        (0..outputs.len()).map(|output| format!("read_write> output{output}: array<{word}>"));
    for (binding, rest) in (1..).zip(read.chain(written)) {
        source += &format!("@group(0) @binding({binding}) var<storage, {rest};\n");
    }
    source += &format!(
        "@compute @workgroup_size({GROUP})\n\
         fn main(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) groups: vec3u) {{\n\
         let v0 = id.y * groups.x * {GROUP}u + id.x;\n\
         if v0 >= constants[1] {{ return; }}\n\
         zero = constants[0];\n{body}}}\n"
    );
    let constants =
        device.upload(bytemuck::cast_slice(&[&[0, threads as u32], constants].concat()));
    device.run(&source, &[&[constants], inputs, outputs].concat(), threads);
}
