@echo off
rem Shared by play.cmd and test.cmd: sets RUN_PYTHON to a command that starts Python.
if not defined PYTHON goto search
rem PYTHON is a command such as py -3.13, or a file, whose name needs quotes if it has spaces.
set RUN_PYTHON=%PYTHON%
set "UNQUOTED=%PYTHON:"=%"
if exist "%UNQUOTED%" set RUN_PYTHON="%UNQUOTED%"
if exist "%UNQUOTED%.exe" set RUN_PYTHON="%UNQUOTED%.exe"
exit /b 0

:search
rem Each is run, because Windows has a python.exe that only offers to install Python.
for %%p in (py python) do (
    set RUN_PYTHON=%%p
    %%p -c "import venv" >nul 2>&1
    if not errorlevel 1 exit /b 0
)
echo Block Dash needs Python 3.11 or later, from python.org. 1>&2
exit /b 2
