// One parent cell draws its lines among the children, as `Plane::draw` does.
// Inputs: heights, areas, ways, places east and south, and ties. Outputs: the keys of heights and areas.

var steps = array(vec2(-1, 0), vec2(1, 0), vec2(0, -1), vec2(0, 1), vec2(-1, -1), vec2(1, 1), vec2(1, -1), vec2(-1, 1), vec2(0, 0));
let source = vec2i(vec2(v0 % constants[2], v0 / constants[2]));
let width = i32(constants[3]);
let cell = (source.y + i32(constants[5])) * width + source.x + i32(constants[4]);
let canvas = vec2(constants[6], constants[7]);
let sea = real(constants[8]);
let is_sea = real(input0[cell]) <= sea;
let area = RealNegate(RealMultiply(bitcast<u32>(4.0f), input1[cell]));
// The sources start two parent cells before the canvas.
let start = 2 * (source - 2) + vec2i(vec2(real(input3[cell]), real(input4[cell])));

for (var link = 0; link < select(1, 5, is_sea); link++) {
    let way = steps[select(i32(real(input2[cell])), min(2 * link + 1, 8), is_sea)];
    let other = cell + way.y * width + way.x;
    if is_sea && real(input0[other]) > sea { continue; }
    let run = 2 * (source + way - 2) + vec2i(vec2(real(input3[other]), real(input4[other]))) - start;
    let count = max(max(abs(run.x), abs(run.y)), 1);
    let share = RealDivide(bitcast<u32>(1.0f), SignedToReal(u32(count)));
    var at = start;
    var errors = vec2(count - i32(input5[v0]));
    for (var done = 0; done < count; done++) {
        if all(vec2u(at) < canvas) {
            let along = RealMultiply(SignedToReal(u32(done)), share);
            let height = RealAdd(input0[cell], RealMultiply(RealSubtract(input0[other], input0[cell]), along));
            let child = u32(at.y) * canvas.x + u32(at.x);
            atomicMin(&output0[child], height ^ (WholeHalve(height, 31u) >> 1u) ^ SIGN);
            atomicMin(&output1[child], area ^ (WholeHalve(area, 31u) >> 1u) ^ SIGN);
        }
        errors += 2 * run;
        let carry = vec2i(errors >= vec2(2 * count)) - vec2i(errors < vec2(0));
        at += carry;
        errors -= carry * 2 * count;
    }
}
