@echo off
rem The Windows form of the launcher beside this file.
setlocal DisableDelayedExpansion
set "SEXTANT_POINTER=%USERPROFILE%\.mework\sextant\pointer"
set "SEXTANT_RUNTIME="
set "SEXTANT_DIST="
rem The pointer file is UTF-8. Without its own input, chcp would swallow ours.
"%SystemRoot%\System32\chcp.com" 65001 <nul >nul 2>nul
if exist "%SEXTANT_POINTER%" for /f "usebackq delims=" %%L in ("%SEXTANT_POINTER%") do (
  if not defined SEXTANT_RUNTIME (set "SEXTANT_RUNTIME=%%L") else if not defined SEXTANT_DIST set "SEXTANT_DIST=%%L"
)
rem Searches PATH alone: a bare "node" would be looked for in the project first.
if not exist "%SEXTANT_RUNTIME%" for %%N in (node.exe) do set "SEXTANT_RUNTIME=%%~$PATH:N"
set "ELECTRON_RUN_AS_NODE=1"
if "%~1"=="hook" goto hook

if not defined SEXTANT_RUNTIME goto missing
if not exist "%SEXTANT_DIST%\cli.js" goto missing
"%SEXTANT_RUNTIME%" "%SEXTANT_DIST%\cli.js" %*
exit /b %ERRORLEVEL%

:missing
echo Unavailable: Sextant has been moved or removed. Open VS Code with the extension, or run "sextant setup" again. 1>&2
exit /b 3

:hook
rem Some hosts deny the tool call when a hook fails.
if defined SEXTANT_DIST "%SEXTANT_RUNTIME%" "%SEXTANT_DIST%\hook.js" 2>nul
exit /b 0
