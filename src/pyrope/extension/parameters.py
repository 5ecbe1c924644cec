"""A method's parameters, as its guard passes them on."""

from dataclasses import dataclass

from pyrope.frontend.syntax import nodes

# CRuby passes at most 15 arguments to a C function, and the receiver is one.
MOST_PARAMETERS = 14


@dataclass(frozen=True)
class Parameter:
    name: bytes
    passing: bytes  # how a call passes it on, with `%b` for the value


def parameters_of(node: nodes.DefNode) -> list[Parameter] | None:
    written = node.parameters
    if written is None:
        return []
    parameters = []
    for each in [
        *written.requireds,
        *written.optionals,
        written.rest,
        *written.posts,
        *written.keywords,
        written.keyword_rest,
    ]:
        match each:
            case None | nodes.NoKeywordsParameterNode():
                continue
            case nodes.RequiredParameterNode(name=name) | nodes.OptionalParameterNode(name=name):
                parameters.append(Parameter(name, b"%b"))
            case nodes.RestParameterNode(name=bytes(name)):
                parameters.append(Parameter(name, b"*%b"))
            case nodes.RequiredKeywordParameterNode(name=name) | nodes.OptionalKeywordParameterNode(name=name):
                parameters.append(Parameter(name, name + b": %b"))
            case nodes.KeywordRestParameterNode(name=bytes(name)):
                parameters.append(Parameter(name, b"**%b"))
            case _:
                return None
    names = [parameter.name for parameter in parameters]
    return parameters if len(set(names)) == len(names) and _RESERVED.isdisjoint(names) else None


# A keyword parameter may have one of these names, but no expression can then read it.
_RESERVED = frozenset(
    b"""alias and begin break case class def do else elsif end ensure false for if in module next nil not or redo rescue
    retry return self super then true undef unless until when while yield""".split()
)
