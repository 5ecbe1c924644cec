"""A method's parameters, as its guard passes them on."""

from pyrope.frontend.syntax import nodes

# CRuby passes at most 15 arguments to a C function, and the receiver and the block are two.
MOST_PARAMETERS = 14


def parameters_of(node: nodes.DefNode) -> list[bytes] | None:
    """Their names, without the block's. None if one has no name by which the guard could read it."""
    written = node.parameters
    if written is None:
        return []
    names = []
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
            case (
                nodes.RequiredParameterNode(name=name)
                | nodes.OptionalParameterNode(name=name)
                | nodes.RestParameterNode(name=bytes(name))
                | nodes.RequiredKeywordParameterNode(name=name)
                | nodes.OptionalKeywordParameterNode(name=name)
                | nodes.KeywordRestParameterNode(name=bytes(name))
            ):
                names.append(name)
            case _:
                return None
    return names if len(set(names)) == len(names) and _RESERVED.isdisjoint(names) else None


# A keyword parameter may have one of these names, but no expression can then read it.
_RESERVED = frozenset(
    b"""alias and begin break case class def do else elsif end ensure false for if in module next nil not or redo rescue
    retry return self super then true undef unless until when while yield""".split()
)
