import sys

# Named pipes, mounts, terminals and preloaded libraries: Windows has them in other forms or not at all.
collect_ignore_glob = ["*_linux.py"] * (sys.platform != "linux")
