"""A pytest plug-in that starts Wine's desktop before the tests.

Otherwise the first command to make a window would start it, and it would hold that command's pipes open.
"""

import ctypes
import sys

if sys.platform == "win32":
    ctypes.windll.user32.GetDesktopWindow()
