"""Every use case, once. The library, the command line and the native handlers only translate for these."""
