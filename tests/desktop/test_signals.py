"""Windows's way of saying that the console has been closed. For signals, see test_faults.py."""

import subprocess
import sys

import pytest

from tests.live import ROOT

# Windows calls CtrlRoutine on a new thread, with 2 for a closed console, and then ends the process.
GAME = """
import ctypes, os, sys, threading, time
from game.desktop.signals import noting_signals

def close_the_console():
    ctypes.WinDLL("kernelbase").CtrlRoutine(2)
    os._exit(1)

with noting_signals() as noted:
    threading.Thread(target=close_the_console).start()
    while not noted:
        time.sleep(0.01)
    time.sleep(0.3)  # a slow save
    print("saved", flush=True)
"""


@pytest.mark.skipif(sys.platform != "win32", reason="only Windows has console events")
def test_a_closed_console_waits_for_the_saves():
    ran = subprocess.run([sys.executable, "-c", GAME], cwd=ROOT, capture_output=True, timeout=60)
    assert ran.stdout.strip() == b"saved", ran.stderr
