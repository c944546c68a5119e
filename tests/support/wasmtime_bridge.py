"""Lets a JavaScript test call any export of the component in wasmtime: one JSON request a line, one reply a line.

Values follow the function's own types. Names are in snake_case, a variant or result is `{ tag, payload }`, and a
resource is a number. A field that a record leaves out is none, empty or false.
"""

import json
import sys
from pathlib import Path
from types import SimpleNamespace

from wasmtime import Config, Engine, Store, WasmtimeError
from wasmtime import component as wit

INTERFACE = "toolweir:core/{}@0.1.0"

config = Config()
config.cache = True
engine = Engine(config)
component = wit.Component.from_file(engine, Path(sys.argv[1]))
handles = []
host = SimpleNamespace()


def reset(store_fails=False, originals=None, now=0, random=0):
    """Sets what the imports answer."""
    vars(host).update(store_fails=store_fails, originals=originals or {}, now=now, random=random)


def get(_, alias):
    return wit.Variant("err", "out of order") if host.store_fails else wit.Variant("ok", host.originals.get(str(alias)))


def put(_, alias, text):
    if host.store_fails:
        return wit.Variant("err", "out of order")
    known = str(alias) in host.originals
    kept = host.originals.setdefault(str(alias), text)
    return wit.Variant("ok", "conflict" if kept != text else "exists" if known else "stored")


def delete(_, alias):
    del host.originals[str(alias)]


def next_u64(_):
    host.random += 1
    return host.random


linker = wit.Linker(engine)
imports = {
    "store": {"get": get, "put": put, "delete": delete},
    "clock": {"now-ms": lambda _: host.now},
    "random": {"next-u64": next_u64},
}
with linker.root() as root:
    for interface, functions in imports.items():
        with root.add_instance(INTERFACE.format(interface)) as provided:
            for name, function in functions.items():
                provided.add_func(name, function)
store = Store(engine)
instance = linker.instantiate(store, component)


def snake(name):
    return name.replace("-", "_")


def lower(kind, value):
    match kind:
        case wit.OptionType():
            return None if value is None else lower(kind.payload, value)
        case wit.RecordType():
            unknown = value.keys() - {snake(name) for name, _ in kind.fields}
            assert not unknown, f"there is no field {unknown}"
            record = wit.Record()
            vars(record).update({name: lower(field, value.get(snake(name))) for name, field in kind.fields})
            return record
        case wit.ListType():
            return [lower(kind.element, item) for item in value or []]
        case wit.TupleType():
            return tuple(map(lower, kind.elements, value))
        case wit.EnumType():
            return value.replace("_", "-")
        case wit.VariantType():
            tag = value["tag"].replace("_", "-")
            payload = lower(dict(kind.cases)[tag], value["payload"])
            return wit.Variant(tag, payload) if kind._tagged() else payload
        case wit.BorrowType() | wit.OwnType():
            return handles[value]
        case wit.Bool():
            return bool(value)
    return value


def lift(kind, value):
    match kind:
        case wit.OptionType():
            return None if value is None else lift(kind.payload, value)
        case wit.RecordType():
            return {snake(name): lift(field, getattr(value, name)) for name, field in kind.fields}
        case wit.ListType():
            return [lift(kind.element, item) for item in value]
        case wit.EnumType():
            return snake(value)
        case wit.VariantType():
            return lift_case(kind.cases, value)
        case wit.ResultType():
            # wasmtime leaves out the tag where the two sides have different Python types.
            tag = "err" if isinstance(value, wit.Record) else "ok"
            tagged = value if kind._tagged() else wit.Variant(tag, value)
            return lift_case([("ok", kind.ok), ("err", kind.err)], tagged)
        case wit.OwnType():
            handles.append(value)
            return len(handles) - 1
    return value


def lift_case(cases, value):
    if not isinstance(value, wit.Variant):
        value = wit.Variant(next(tag for tag, kind in cases if isinstance(value, classes(kind))), value)
    return {"tag": snake(value.tag), "payload": lift(dict(cases)[value.tag], value.payload)}


def classes(kind):
    found = set()
    kind.add_classes(found)
    return tuple(found)


def call(interface, name, arguments):
    within = component.get_export_index(INTERFACE.format(interface))
    function = instance.get_func(store, component.get_export_index(name, within))
    signature = function.type(store)
    arguments += [None] * (len(signature.params) - len(arguments))
    lowered = [lower(kind, value) for (_, kind), value in zip(signature.params, arguments, strict=True)]
    return lift(signature.result, function(store, *lowered))


def world():
    return {"imports": list(component.type.imports(engine)), "exports": list(component.type.exports(engine))}


requests = {
    "call": call,
    "reset": reset,
    "world": world,
    "clock": lambda now: vars(host).update(now=now),
    "drop": lambda handle: handles[handle].drop(store),
}
reset()
for line in sys.stdin.buffer:
    name, fields = json.loads(line)
    try:
        reply = {"value": requests[name](**fields)}
    except WasmtimeError as trap:
        reply = {"trap": str(trap)}
    print(json.dumps(reply), flush=True)
