@echo off
rem Set up whatever is missing, then start the game. Arguments go to the game.
setlocal
call "%~dp0find-python.cmd"
if errorlevel 1 exit /b 2
%RUN_PYTHON% "%~dp0run.py" play %*
exit /b %errorlevel%
