"""What a report says about one instant."""

from game.files.report import Reading
from game.shell.stage import Stage
from game.world.level import TILE
from game.world.state import state_hash


def reading(stage: Stage) -> Reading:
    clock, run = stage.clock, stage.director.run
    state, bar = run.state, stage.hud.energy_bar(stage.size, run)
    return {
        "real_time": clock.real_time,
        "world_time": clock.world_time,
        "dropped_time": clock.dropped_time,
        "effective_scale": clock.effective_scale,
        "paused": clock.paused,
        "steps": clock.steps,
        "state_hash": state_hash(state),
        "level": run.layout.level.name,
        "player": [state.player.x / TILE, state.player.y / TILE],
        **state.tally._asdict(),
        "hitstops": stage.director.hitstops,
        "won": bool(state.won_at),
        "energy": bar.fill,
        "celsius": state.millicelsius / 1000,
        "menu": stage.menus.top.title if stage.menus.top else None,
        "menu_opacity": stage.menus.opacity,
        "flow_offset": list(bar.offset),
        "energy_bar": list(bar.rect),
    }
