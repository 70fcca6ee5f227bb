from scripts import draw_timeline


def test_the_figure_in_the_manual_is_what_the_clock_does():
    assert draw_timeline.play(30).steps == draw_timeline.play(120).steps
    assert draw_timeline.PICTURE.read_text("utf-8") == draw_timeline.draw()
