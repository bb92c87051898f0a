"""Tells which facts of a release no longer hold. Whatever was added is no concern of it."""

_POSITIONAL = ("positional_only", "positional_or_keyword")
_BY_NAME = ("positional_or_keyword", "keyword_only")
_WIDER_VALUES = {"integer": ("number", "text"), "number": ("text",)}


def breaks(released, current):
    """A sentence for each. Both arguments give, for each name, its traits and their values."""
    found = []
    for name, traits in released.items():
        if name not in current:
            # A list may be empty today. If it held objects, their fields are missed by name.
            if not name.endswith("[]"):
                found.append(f"{name} is gone")
            continue
        for trait, old in traits.items():
            if trait not in current[name]:
                found.append(f"{name} is another kind of thing: {traits} became {current[name]}")
            elif (new := current[name][trait]) != old:
                found += [f"{name}: {change}" for change in _changes(trait, old, new)]
    return found


def _changes(trait, old, new):
    match trait:
        case "parameters":
            return _changed_parameters(old, new)
        case "requires":
            return [f"{name} is now required" for name in new if name not in old]
        case "takes" if new in _WIDER_VALUES.get(old, ()):
            return []
        case "repeats" if new:
            return []
        case "types" if _types_agree(old, new):
            return []
    return [f"{trait} was {old!r} and is now {new!r}"]


def _types_agree(old, new):
    """Which values are null goes with the luck of a short run, so only a field that turns all null fails."""
    if old == ["null"] or new == ["null"]:
        return "null" in old
    allowed = {*old, "null", "integer"} if "number" in old else {*old, "null"}
    return set(new) <= allowed


def _changed_parameters(old, new):
    changes, kept = [], []
    for place, was in enumerate(old):
        name, now = was["name"], _counterpart(was, place, new)
        if now is None:
            changes.append(f"the parameter {name} is gone")
            continue
        kept.append(now)
        if was["kind"] in _POSITIONAL and (now["kind"] not in _POSITIONAL or new.index(now) != place):
            changes.append(f"{name} is no longer argument {place + 1}")
        if "default" in was and now.get("default") != was["default"]:
            changes.append(
                f"the default of {name} was {was['default']} and is now {now.get('default', 'gone')}"
            )
    added = [each for each in new if each not in kept and not each["kind"].startswith("var_")]
    return changes + [f"{each['name']} is now required" for each in added if "default" not in each]


def _counterpart(was, place, new):
    """The parameter that now takes what callers passed to `was`."""
    if was["kind"] in _BY_NAME:
        found = [each for each in new if each["name"] == was["name"] and each["kind"] in _BY_NAME]
    elif was["kind"] == "positional_only":
        found = new[place : place + 1]
    else:  # *args or **keywords
        found = [each for each in new if each["kind"] == was["kind"]]
    return found[0] if found else None
