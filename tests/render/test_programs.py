"""Every program that `--check` draws with, held to the GLSL standard. Mesa forgives too much."""

import re
import shutil
import subprocess

import moderngl
import pytest

from game.cli import main
from game.play import campaign
from game.render import gl
from game.resources import SHADERS
from tests.needs import need_opengl, need_program

need_opengl()

_VARYING = r"^\s*(?:flat |smooth |noperspective |centroid )*{} \w+ ([^;(]+);"


class Record:
    def __init__(self):
        self.files = set()
        self.compiled = set()  # of (vertex source, fragment source) or (compute source,)
        self.drawn = set()
        self.has_compute = False


def record(action):
    """What `action` makes the real GL compile and draw with."""
    found, sources_of = Record(), {}

    def watch(patch, owner, name, note):
        def watched(*arguments, **options):
            result = original(*arguments, **options)
            note(result, *arguments)
            return result

        original = getattr(owner, name)
        patch.setattr(owner, name, watched)

    def compiled(shader, ctx, *sources):
        sources_of[shader] = sources
        found.compiled.add(sources)
        found.has_compute = "GL_ARB_compute_shader" in ctx.extensions

    def drew(_, thing, *arguments):
        found.drawn.add(sources_of.get(getattr(thing, "program", thing)))

    with pytest.MonkeyPatch.context() as patch:
        watch(patch, gl, "_expand", lambda _, name, files: found.files.add(name))
        watch(patch, moderngl.Context, "program", compiled)
        watch(patch, moderngl.Context, "compute_shader", compiled)
        watch(patch, moderngl.VertexArray, "render", drew)
        watch(patch, moderngl.ComputeShader, "run", drew)
        action()
    return found


@pytest.fixture(scope="module")
def checked():
    def check():
        assert main(["--check"]) == 0

    return record(check)


def test_the_check_draws_with_every_shader_file_and_every_flag(checked):
    files = {path.relative_to(SHADERS).as_posix() for path in SHADERS.rglob("*.*")}
    for_compute = {name for name in files if name.endswith((".comp", "compute.glsl"))}
    assert files - checked.files == (set() if checked.has_compute else for_compute)
    assert checked.compiled == checked.drawn

    text = "\n".join(source for sources in checked.drawn for source in sources)
    conditions = " ".join(re.findall(r"^\s*#\s*(?:ifn?def|if|elif) (.*)", text, re.MULTILINE))
    never_set = set(re.findall(r"\b[A-Z]\w+", conditions)) - set(re.findall(r"#define (\w+)", text))
    assert never_set <= (set() if checked.has_compute else {"COMPUTE"})


def test_the_game_needs_no_program_that_the_check_has_not_drawn(checked, play):
    def tour():
        for level in "playground", "frostbite", "midnight":
            rig = play(level, "0 press right\n1 press rewind\n1.5 tap lab\n2 tap pause", fps=4)
            rig.backend.visible = True
            rig.run(3)
            rig.backend.quality.choice = "low"
            rig.picture()

    played = record(tour).compiled
    assert len(played) > 10 and played <= checked.drawn


def test_the_check_names_a_broken_shader_that_the_first_frame_does_not_use(
    tmp_path, monkeypatch, capfd
):
    monkeypatch.setattr(gl, "SHADERS", shutil.copytree(SHADERS, tmp_path / "shaders"))
    monkeypatch.setattr("game.check.machine.frost_checks", lambda ctx: [])
    with (gl.SHADERS / "frost/views.frag").open("a", encoding="utf-8") as file:
        file.write("#ifdef VIEW_SCENE\n#error broken\n#endif\n")
    assert main(["--check"]) == 2
    assert "shaders/frost/views.frag:" in capfd.readouterr().err


@pytest.mark.parametrize(
    ("name", "old", "new", "failure"),
    [
        ("frost/composite.comp", "void main", "garbage void main", "the compute"),
        ("frost/composite.comp", "ivec2(PIXEL)", "ivec2(0)", "the compute"),
        ("sky.comp", "void main", "garbage void main", "The sky"),
        ("sky.comp", "- 0.5", "- 0.4", "The sky"),
    ],
)
def test_the_check_fails_with_a_broken_compute_shader_though_the_game_could_do_without_it(
    checked, tmp_path, monkeypatch, capfd, name, old, new, failure
):
    if not checked.has_compute:
        pytest.skip("this OpenGL has no compute shaders")
    monkeypatch.setattr(gl, "SHADERS", shutil.copytree(SHADERS, tmp_path / "shaders"))
    shader = gl.SHADERS / name
    shader.write_text(shader.read_text("utf-8").replace(old, new), "utf-8")
    assert main(["--check"]) == 1
    assert re.findall(r"FAIL +(\w+ \w+)", capfd.readouterr().out) == [failure]


@pytest.mark.parametrize("level", campaign.ALL)
def test_each_levels_sky_is_the_same_by_compute(checked, play, level):
    if not checked.has_compute:
        pytest.skip("this OpenGL has no compute shaders")
    pictures = []
    for computes in False, True:
        rig = play(level, "0 press right\n0.8 press focus", fps=10, size=(333, 187))
        rig.app.renderer.scenery.computed_sky.enabled = computes
        rig.run(1.2)
        pictures.append(rig.picture())
        assert rig.app.renderer.scenery.computed_sky.enabled == computes
    assert (abs(pictures[0] - pictures[1]) > 1).mean() < 1e-4


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "cp1252"])
def test_a_shader_reaches_the_driver_as_ascii(ctx, tmp_path, monkeypatch, encoding):
    monkeypatch.setattr(gl, "SHADERS", shutil.copytree(SHADERS, tmp_path / "shaders"))
    for path in gl.SHADERS / "output.frag", gl.SHADERS / "grade.glsl":
        path.write_text("// p² at 5 °C\n" + path.read_text("utf-8"), encoding)
    [sources] = record(lambda: gl.Pass(ctx, "output.frag")).compiled
    assert all(source.isascii() for source in sources)


def glslang(folder, sources, *flags):
    names = ["x.comp"] if len(sources) == 1 else ["x.vert", "x.frag"]
    for name, source in zip(names, sources, strict=True):
        if name == "x.comp":  # glslang does not know compute as an extension of 3.30
            source = source.replace("#version 330", "#version 430")
        (folder / name).write_text(source, encoding="utf-8")
    ran = subprocess.run(["glslangValidator", *flags, *names], cwd=folder, capture_output=True)
    assert ran.returncode == 0, (ran.stdout + ran.stderr).decode() + sources[-1][:400]
    return ran.stdout.decode()


def unwritten_inputs(folder, sources):
    """Apple's linker is reported to refuse these even if they are unused. glslang does not."""
    _, vertex, fragment = glslang(folder, sources, "-E").split("#version")

    def names(direction, source):
        lists = re.findall(_VARYING.format(direction), source, re.MULTILINE)
        return set(re.findall(r"[A-Za-z_]\w*", " ".join(lists)))

    written = set(re.findall(r"(?<![\w.])(\w+) ?(?:\. ?\w+|\[[^]]*\])? ?=[^=]", vertex))
    return names("in", fragment) - (names("out", vertex) & written)


def test_every_program_is_valid_and_its_vertex_shader_writes_every_input(checked, tmp_path):
    need_program("glslangValidator")
    for sources in checked.compiled:
        glslang(tmp_path, sources, "-l")
        if len(sources) == 2:
            assert unwritten_inputs(tmp_path, sources) == set(), sources[1][:400]


@pytest.mark.parametrize(("flag", "unwritten"), [("BOTH", set()), ("ONE", {"b"})])
def test_an_input_that_one_variant_leaves_unwritten_is_found(tmp_path, flag, unwritten):
    need_program("glslangValidator")
    head = f"#version 330 core\n#define {flag}\n"
    vertex = "flat out vec2 a, b;\nvoid main() {\na.xy = vec2(0);\n#ifdef BOTH\nb = a;\n#endif\n}"
    fragment = "flat in vec2 a, b;\nvoid main() {}"
    assert unwritten_inputs(tmp_path, (head + vertex, head + fragment)) == unwritten
