"""L-systems, lists of names and Tiled maps, as people type and save them."""

import itertools
import json

import numpy as np
import pytest
from PIL import Image

FORKED = "F[+F[+X][-X]][-F[+X][-X]]"


def grown(desk, rules):
    desk.write("rules.txt", rules)
    built = desk.build(
        desk.recipe(
            "it = { op = 'lsystem', path = 'rules.txt' }", "word = 'it.word'\npicture = 'it'"
        )
    )
    return (built.folder / "word.txt").read_text().strip(), built


@pytest.mark.parametrize(
    ("rules", "word"),
    [
        ("n=2, angle=30\naxiom: X\nX -> F[+X][-X]   # Fork", FORKED),
        ("n=2 #Twice\naxiom: X // the bud\nX -> F[+X][-X] ; it's a fork", FORKED),
        ("// A fork\nn=2\naxiom X\nX => F[+X][-X]", FORKED),
        ("n=2, δ=30◦\nX\nX → F[+X][-X]", FORKED),
        ("n=2, angle=30\naxiom: X\nX=F[+X][-X]", FORKED),
        ("Simple fork\nGenerations: 2\nPremise: X\nRule 1: X=F[+X][-X]", FORKED),
        ("Fork { ; from a book\n  Angle 12\n  Order 2\n  Axiom X\n  X=F[+X][-X]\n}", FORKED),
        (
            "n=2\nvariables : X F\nconstants : + \u2212 [ ]\nstart : X\n"
            "rules : (X → F[+X][-X]), (F → FF)\nangle : 25°",
            "F" + FORKED,
        ),
        ("n=1\naxiom F\nF -> F[+F]F", "F[+F]F"),
        ("Square curve\nn=1\nF -> F+F-F-F+F", "F+F-F-F+F"),
        ("n=1\nbaa\nb<a -> b", "bba"),
        ("n=1\nA\nA -> F // F /// [ //&F ];#F", "F//F///[//&F];#F"),
        ("n=2\nA(1)\nA(x) : x >= 1 = F(x)A(x/2)", "F(1)A(0.5)"),
    ],
)
def test_rules_in_the_usual_notations(desk, rules, word):
    assert grown(desk, rules)[0] == word


def test_rules_that_come_to_nothing_get_a_note(desk):
    assert "nothing is drawn" in grown(desk, "n=3\naxiom: P\nP -> Q-P-Q\nQ -> P+Q+P")[1].said
    assert "no rule ever applies" in grown(desk, "axiom: F\nG -> GG")[1].said


def test_a_tree_with_the_books_widths_keeps_within_its_frame(desk):
    _, built = grown(
        desk, "n=6\naxiom: A(1,10)\nA(l,w) -> !(w)F(l)[+(35)A(l*0.7,w*0.7)][-(25)A(l*0.8,w*0.7)]"
    )
    is_ink = np.array(Image.open(built.folder / "picture.png").convert("L")) < 200
    assert 0.02 < is_ink.mean() < 0.2
    assert is_ink.sum() == is_ink[2:-2, 2:-2].sum()


def test_a_walls_layer_and_an_infinite_map_give_the_room_of_the_text(desk):
    rows = ["###+###", "#.....#", "#.#.#.#", "+.....+", "#.....#", "###+###"]
    tiles = np.array([list(line) for line in rows])

    def level(name):
        recipe = desk.recipe(
            f"it = {{ op = 'pieces', path = '{name}' }}", "level = 'it'", "tiles = [32, 24]"
        )
        return (desk.build(recipe).folder / "level.txt").read_text()

    def tmx(layers, is_infinite):
        text = f'<map orientation="orthogonal" infinite="{int(is_infinite)}">'
        for name, marks in layers.items():
            parts = {-16: marks[:, :3], -13: marks[:, 3:]} if is_infinite else {0: marks}
            text += f'<layer name="{name}" width="7" height="6"><data encoding="csv">'
            for x, part in parts.items():
                numbers = ",".join(map(str, part.ravel().astype(int)))
                chunk = (
                    f'<chunk x="{x}" y="-4" width="{part.shape[1]}" height="6">{numbers}</chunk>'
                )
                text += chunk if is_infinite else numbers
            text += "</data></layer>"
        return desk.write("a.tmx", text + "</map>")

    expected = level(desk.write("a.txt", "\n".join(rows)))
    layers = {"walls": tiles == "#", "floor": tiles != "", "doors": tiles == "+"}
    assert level(tmx(layers, False)) == expected
    assert level(tmx(layers, True)) == expected
    chunks = [
        {
            "name": name,
            "chunks": [
                {
                    "x": -2,
                    "y": 16,
                    "width": 7,
                    "height": 6,
                    "data": marks.ravel().astype(int).tolist(),
                }
            ],
        }
        for name, marks in layers.items()
    ]
    assert (
        level(
            desk.write(
                "a.tmj",
                json.dumps({"orientation": "orthogonal", "infinite": True, "layers": chunks}),
            )
        )
        == expected
    )


NAMES = [
    "".join(parts)
    for parts in itertools.product(["Bar", "Kel", "Mor", "Tan"], ["a", "en", "il"], ["by", "ford"])
]
ATLAS = """
land = { op = 'expr', expr = '300 - 0.02 * hypot(x - 20000, y - 20000)' }
towns = { op = 'settlements', height = 'land', count = 8, capitals = 2, towns = 2, resolution = 32 }
realms = { op = 'realms', atlas = 'towns' }
it = { op = 'names', atlas = 'realms', path = 'names.txt' }
"""


def test_lists_of_names_in_any_layout_give_the_same_names(desk):
    def names(text, *flags):
        desk.write("names.txt", text)
        built = desk.build(
            desk.recipe(ATLAS, "settlements = 'it'", "extent = 40000"), "--size", 32, *flags
        )
        return [town["properties"]["name"] for town in built.features("settlements.geojson")]

    expected = names("\n".join(NAMES))
    for text in (
        "\n".join(f"- {name}" for name in NAMES),
        "\n".join(f"•\t{name}" for name in NAMES),
        "\n".join(f"{number}. {name}" for number, name in enumerate(NAMES, 1)),
        *(mark.join(NAMES) for mark in "\u3001\uff0c\u060c"),
        json.dumps(NAMES),
        json.dumps(NAMES, indent=1),
    ):
        assert names(text) == expected, text
    halves = {"Marsh": NAMES[:12], "Hill": NAMES[12:]}
    headed = "\n".join(f"[{language}]\n" + "\n".join(own) for language, own in halves.items())
    namesbase = "\n".join(
        f"{language}|4|11|lt|0|" + ",".join(own) for language, own in halves.items()
    )
    flags = ["--set", "it.languages=hill,marsh"]
    assert names(namesbase, *flags) == names(headed, *flags)
