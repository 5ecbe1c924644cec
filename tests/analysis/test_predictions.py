"""Everyday calls must give exact predictions: one unknown result makes slow code of all that is computed from it."""

import pytest

from pyrope.analysis.predict.predictor import Predictor
from pyrope.frontend import units
from pyrope.frontend.bytecode.unit import Options
from pyrope.optimizer.stages import load_program

LOCALS = 'i = 7; f = 2.5; s = "abc"; list = Array.new(3) { it }; table = { "a" => 1 }'

EXPECTED = {
    "(ARGV[0] || 5).to_i": "Integer",
    "Integer(ARGV.fetch(0, 5))": "Integer",
    "gets.split.map(&:to_i).sum": "Integer",
    "rand(i)": "Integer",
    "Random.new(1).rand(1..i)": "Integer",
    "-Float::INFINITY": "Float",
    "f.round(2)": "Float",
    "f**0.5": "Float",
    "i.digits[0]": "Integer",
    "([f] * 2; [i] * 2)[1]": "Integer",
    "[list, list].flatten[0]": "Integer",
    "[*1..i][0]": "Integer",
    "list.sort_by { -it }[0]": "Integer",
    "list.partition(&:odd?)[0][0]": "Integer",
    "list.group_by { f }.keys[0]": "Float",
    "list.each_cons(2).map { |a, b| a * f }[0]": "Float",
    "table.sort_by { |_, count| count }[0][0]": "String",
    "{ a: f }.merge(b: f)[:b]": "Float",
    "loop { break i }": "Integer",
    "(s =~ /(a)/; $1)": "NilClass String",
    "(x = [s, f][i]; x.is_a?(String) ? 0.0 : x)": "Float",
    "(Point.new(i, f) => { y: }; y)": "Float",
}


@pytest.fixture(scope="module")
def results():
    methods = (f"def case{number} = ({LOCALS}; {text})\ncase{number}\n" for number, text in enumerate(EXPECTED))
    source = "Point = Data.define(:x, :y)\n" + "".join(methods)
    predictor = Predictor(load_program([units.lower(source.encode(), "cases.rb", Options())]))
    predictor.run(guesses_everything=False)
    found = {each.code.name: each for each in predictor.contexts.values() if not each.is_core and not each.outer}
    return {text: predictor.atoms.expected(found[f"case{number}"].result.types) for number, text in enumerate(EXPECTED)}


@pytest.mark.parametrize("expression", EXPECTED)
def test_prediction_is_exact(results, expression):
    assert " ".join(sorted({atom.label for atom in results[expression]})) == EXPECTED[expression]
