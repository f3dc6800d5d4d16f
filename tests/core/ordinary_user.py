import os

# Root ignores the modes of files unless it gives up its capabilities.
OBEY_MODES = ["setpriv", "--bounding-set=-all", "--inh-caps=-all"] if os.geteuid() == 0 else []
