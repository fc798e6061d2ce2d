"""The subcommands of ``tevo evaluate``.

Each module has ``add_to(subcommands)``, which adds parsers whose ``run`` default is called with
the command and its options.
"""
