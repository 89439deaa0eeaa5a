"""Makes Python import a worktree's own code, even where the project was installed as editable from another checkout.

crew puts this folder on PYTHONPATH. CREW_CHECKOUTS has the worktree on its first line, and then every checkout,
the innermost first.
"""
import os
import sys

OWN, *CHECKOUTS = os.environ.get("CREW_CHECKOUTS", "").split("\n")
PREFIXES = [os.path.realpath(prefix) for prefix in (sys.prefix, sys.base_prefix)]
# Build backends write these at install time, so a fresh worktree lacks them.
VERSION_MODULES = ("_version", "version", "__version__")


def is_within(path, folder):
    return path == folder or path.startswith(folder + os.sep)


def locate(path):
    """For a path among another checkout's files: that checkout, and the path from its top."""
    real = os.path.realpath(path)
    top = next((folder for folder in CHECKOUTS if is_within(real, folder)), OWN)
    is_installed = "site-packages" in real or any(is_within(real, p) and is_within(p, top) for p in PREFIXES)
    return None if top == OWN or is_installed else (top, os.path.relpath(real, top))


def is_tracked(top, path):
    import subprocess

    return bool(subprocess.check_output(["git", "--literal-pathspecs", "ls-files", "--", path], cwd=top))


def own_entry(entry):
    place = entry and locate(entry)
    own_path = place and os.path.normpath(os.path.join(OWN, place[1]))
    return own_path if place and (os.path.exists(own_path) or is_tracked(*place)) else entry


class OwnCodeFinder:
    """Asks the other finders, and moves what they find in another checkout to this one."""

    @classmethod
    def find_spec(cls, name, path=None, target=None):
        later = sys.meta_path[sys.meta_path.index(cls) + 1 :] if cls in sys.meta_path else []
        specs = (finder.find_spec(name, path, target) for finder in later if hasattr(finder, "find_spec"))
        spec = next((found for found in specs if found), None)
        if spec is None:
            return cls.borrow_version(name, path)
        place = spec.has_location and locate(spec.origin)
        if not place:
            return spec
        own_path = os.path.join(OWN, place[1])
        if os.path.exists(own_path):
            return spec_from_file(name, own_path)
        if is_tracked(*place):
            raise ModuleNotFoundError("No module named %r" % name, name=name)
        return spec

    @staticmethod
    def borrow_version(name, path):
        module = name.rpartition(".")[2]
        for folder in (path or []) if module in VERSION_MODULES else []:
            inside = os.path.relpath(os.path.join(folder, module + ".py"), OWN)
            for top in CHECKOUTS if is_within(folder, OWN) else []:
                if os.path.exists(os.path.join(top, inside)) and not is_tracked(top, inside):
                    return spec_from_file(name, os.path.join(top, inside))
        return None


def spec_from_file(name, path):
    from importlib.util import spec_from_file_location

    return spec_from_file_location(name, path)


def run_hidden_sitecustomize():
    """This file stands in front of any sitecustomize of the system's or the person's."""
    ours = sys.modules.pop(__name__)
    try:
        __import__(__name__)
    except ImportError:
        sys.modules[__name__] = ours


# Without this reference, Python could clear the module's globals once the hidden one takes its place.
OwnCodeFinder.module = sys.modules[__name__]
sys.path[:] = [own_entry(entry) for entry in sys.path if entry != os.path.dirname(__file__)]
if CHECKOUTS:
    sys.meta_path.insert(0, OwnCodeFinder)
run_hidden_sitecustomize()
