"""Splits unions into their variants, and pairs each old variant with the new one that it became."""

from collections import deque
from collections.abc import Iterator
from typing import NamedTuple

from mcpds.compare.schema import annotations, scalars
from mcpds.compare.schema.identity import Identity
from mcpds.compare.schema.pairing import pair_variants, tags
from mcpds.compare.schema.site import Branching, Edit, Outcome, Route, Site, brief, to_case
from mcpds.compare.schema.spelling import spelling
from mcpds.compare.schema.view import Applicator, View, joined
from mcpds.contract import Field
from mcpds.schemas.keywords import ALL_TYPES, UNIONS
from mcpds.schemas.node import FALSE, Node, all_of, of_type
from mcpds.values import Json

_FAMILIES = [
    frozenset({"integer", "number"}),
    *(frozenset({t}) for t in sorted(ALL_TYPES - {"integer", "number"})),
]
_JOINING = frozenset({"$ref", "allOf"})
_ONLY_DEMANDS = _JOINING | {"required", "not", "minProperties", "maxProperties"}
_ONLY_LISTS = _JOINING | {"type", "enum", *UNIONS}
_MAX_VARIANTS_WITH_SEVERAL_UNIONS = 64
_MAX_NODES_LOOKED_AT = 100_000


class Variants(NamedTuple):
    views: list[View]
    is_exact: bool
    """False if the schema may accept less than its variants do together, as when `oneOf` branches overlap."""


def split(site: Site, identity: Identity) -> tuple[Variants, Variants] | None:
    """The variants of both revisions, or None if there is no changed union worth splitting."""
    old, new = _typed_unions(site.old), _typed_unions(site.new)
    if not old and not new:
        return None
    stands_alone = all(
        len(unions) <= 1 and "properties" not in view.holders
        for view, unions in ((site.old, old), (site.new, new))
    )
    for one, other in () if stands_alone else ((one, other) for one in old[:] for other in new[:]):
        if one in old and other in new and _is_untouched(one, other, identity):
            site.old, site.new = site.old.ignoring([one]), site.new.ignoring([other])
            old.remove(one)
            new.remove(other)
    if not old and not new:
        return None
    before, after = _expand(site.old), _expand(site.new)
    return (before, after) if before and after else None


def _typed_unions(view: View) -> list[Applicator]:
    """A union that only says which properties are needed reads better as a condition."""
    return [
        (node, keyword)
        for node, keyword in view.unsettled(*UNIONS)
        if not all(_ONLY_DEMANDS.issuperset(part.keywords) for part in joined(node.children(keyword)))
    ]


def _is_untouched(old: Applicator, new: Applicator, identity: Identity) -> bool:
    return old[1] == new[1] and identity.holds(old[0].keywords[old[1]], new[0].keywords[new[1]])


def _expand(base: View) -> Variants | None:
    limit = _MAX_VARIANTS_WITH_SEVERAL_UNIONS if len(_typed_unions(base)) > 1 else _MAX_NODES_LOOKED_AT
    pending, seen, views, is_exact, looked_at = deque([base]), set(), [], True, 0
    while pending:
        view = pending.popleft()
        unions = _typed_unions(view)
        if not unions:
            views.append(view)
            continue
        node, keyword = unions[0]
        cases = [view.choosing(unions[:1], branch) for branch in node.children(keyword)]
        is_exact &= keyword == "anyOf" or _are_disjoint(cases)
        for case in cases:
            looked_at += len(case.nodes)
            if case.types and case.key not in seen:
                seen.add(case.key)
                pending.append(case)
        if looked_at > _MAX_NODES_LOOKED_AT or len(pending) + len(views) > limit:
            return None
    return Variants(_merge_lists(base, views), is_exact)


def _are_disjoint(cases: list[View]) -> bool:
    def differ(choices: list[dict[str, Field[Json]] | None]) -> bool:
        keys = [key for listed in choices for key in listed or ()]
        return None not in choices and len(keys) == len(set(keys))

    for kind in ALL_TYPES:
        rivals = [case for case in cases if kind in case.types]
        if len(rivals) > 1 and not differ([case.choices for case in rivals]):
            names = [
                n for n in rivals[0].required if kind == "object" and all(n in c.required for c in rivals)
            ]
            if not any(differ([View(case.at_key(name)).choices for case in rivals]) for name in names):
                return False
    return True


def _merge_lists(base: View, views: list[View]) -> list[View]:
    """A union of constants is an enum, whose values may have titles."""
    lists, others = [], []
    for view in views:
        own = View(view.roots[len(base.roots) :])
        if own.choices and _ONLY_LISTS.issuperset(own.holders) and not view.unsettled(*UNIONS):
            lists.append(own)
        else:
            others.append(view)
    if len(lists) < 2:
        return views
    merged = Node({"enum": {key: choice for own in lists for key, choice in (own.choices or {}).items()}})
    notes = {keyword: fields[0] for own in reversed(lists) for keyword, fields in own.notes.items()}
    wording = {keyword: notes.pop(keyword) for keyword in ("title", "description") if keyword in notes}
    if wording:
        titles = {
            min(own.choices or ()): [note.value for k in wording for note in own.notes.get(k, ())]
            for own in lists
        }
        notes[annotations.CHOICE_TITLES] = Field(titles, base.pointer)
    merged.notes, merged.pointer = notes, base.pointer
    return [base.choosing(_typed_unions(base), merged), *others]


def outcomes(site: Site, old: Variants, new: Variants) -> Iterator[Outcome]:
    old_types, new_types = (
        site.types & {t for view in side.views for t in view.types} for side in (old, new)
    )
    yield from scalars.type_edits(site, old_types, new_types)
    branch_of = {view: _branch(site.old, view) for view in old.views}
    site.branches = list(branch_of.values())
    site.is_entangled |= bool(site.old.ignored)

    paired: dict[tuple[View, View], frozenset[str]] = {}
    unpaired: dict[tuple[View, bool], frozenset[str]] = {}
    crowded: set[View] = set()
    for family in _FAMILIES:
        if types := family & old_types & new_types:
            before, after = ([view for view in side.views if view.types & types] for side in (old, new))
            if len(before) > 1 or len(after) > 1:
                site.is_entangled = True
                crowded.update(before)
            pairs = pair_variants(before, after)
            for pair in pairs:
                paired[pair] = paired.get(pair, frozenset()) | types
            taken = {view for pair in pairs for view in pair}
            for key in ((view, views is before) for views in (before, after) for view in views):
                if key[0] not in taken:
                    unpaired[key] = unpaired.get(key, frozenset()) | types

    if all(types == {"null"} for types in paired.values()):
        yield from annotations.rulings(site)
    elsewhere = site.declared_elsewhere.union(*(view.declared for view, is_old in unpaired if not is_old))
    for (one, other), types in paired.items():
        wording = describe(one) if one in crowded else ""
        case = Site(one, other, site.side, site.path, f"when {wording}" if wording else site.case)
        case.types, case.declared_elsewhere = types, elsewhere
        steps = to_case(branch_of[one]), to_case(_branch(site.new, other))
        yield Branching(case, Route(site, *steps, branch_of[one]))
    yield from (_lone_variant(site, view, types, is_old) for (view, is_old), types in unpaired.items())


def _branch(base: View, variant: View) -> Node:
    """What a variant adds to the schema that it was split from."""
    return all_of(*variant.roots[len(base.roots) :])


def _lone_variant(site: Site, view: View, types: frozenset[str], is_old: bool) -> Edit:
    values = all_of(of_type(types), _branch(site.old if is_old else site.new, view))
    field = Field(view.roots[-1].raw, view.roots[-1].pointer) if view.roots else view.written()
    wording = describe(view)
    keys = f" with {', '.join(sorted(view.declared))}" if view.declared else ""
    facts = {
        "variant": f"variant where {wording}" if wording else f"{scalars.type_names(types)} variant{keys}"
    }
    facts["schema"] = spelling(field.value)
    names = "variant-removed", "variant-added"
    if is_old:
        return Edit(site, names, values, FALSE, field, Field(None, site.new.pointer), facts)
    return Edit(site, names, FALSE, values, Field(None, site.old.pointer), field, facts)


def describe(view: View) -> str:
    """What marks an object variant, in words, or nothing."""
    return " and ".join(f"{name} is {brief(tag.value)}" for name, (_, tag) in list(tags(view).items())[:2])
