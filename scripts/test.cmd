@echo off
rem Set up whatever is missing, then run every check. Arguments go to pytest.
setlocal
call "%~dp0find-python.cmd"
if errorlevel 1 exit /b 2
%RUN_PYTHON% "%~dp0run.py" test %*
exit /b %errorlevel%
