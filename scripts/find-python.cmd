@echo off
rem Shared by play.cmd and test.cmd: sets PYTHON, unless the user has.
if defined PYTHON exit /b 0
rem Each is run, because Windows has a python.exe that only offers to install Python.
for %%p in (py python) do (
    set PYTHON=%%p
    %%p -c "import venv" >nul 2>&1
    if not errorlevel 1 exit /b 0
)
echo Block Dash needs Python 3.11 or later, from python.org. 1>&2
exit /b 2
