"""Links: what points at an object in a way that `deepcopy` does not follow.

They are weak references, methods of built-in objects such as `items.append`, and NumPy's views.
"""

import sys
from types import BuiltinMethodType, MethodWrapperType
from typing import Any
from weakref import CallableProxyType, ProxyType, ReferenceType, proxy, ref

_PROXIES = ProxyType, CallableProxyType
LINKS = frozenset({BuiltinMethodType, MethodWrapperType, ReferenceType, *_PROXIES})
"""The types whose every object is a link."""
MAX_VIEWED_BYTES = 100_000_000
"""A view of a larger array is copied by itself. It is most likely a sample from a data set."""


def is_link(thing: object) -> bool:
    return type(thing) in LINKS or is_view(thing)


def is_array(cls: type) -> bool:
    """Say whether a class is NumPy's array or one of its scalars, without importing NumPy."""
    numpy = sys.modules.get("numpy")
    return numpy is not None and issubclass(cls, (numpy.ndarray, numpy.generic))


def is_view(thing: Any) -> bool:
    array = getattr(sys.modules.get("numpy"), "ndarray", None)
    if type(thing) is not array or type(whole := thing.base) is not array:
        return False
    return bool(whole.flags.forc and whole.nbytes <= MAX_VIEWED_BYTES and not whole.dtype.hasobject)


def target_of(link: Any) -> Any:
    """Return the object that a link points at, or None."""
    if type(link) is ReferenceType:
        return link()
    if is_view(link):
        return link.base
    try:
        # A proxy has no way to ask for its object, but a method got through it is bound to that.
        return (link.__repr__ if type(link) in _PROXIES else link).__self__
    except (ReferenceError, AttributeError):
        return None


def relinked(link: Any, target: Any) -> object:
    """Return a link of the same sort, to a copy of its target."""
    if is_view(link):
        offset = link.ctypes.data - link.base.ctypes.data
        return type(link)(link.shape, link.dtype, target, offset, link.strides)
    if type(link) in _PROXIES:
        return proxy(target)
    return ref(target) if type(link) is ReferenceType else getattr(target, link.__name__)
