# The printer for gdb. Any program can load it from $(pkgdatadir). For one that uses liboffless.so,
# gdb loads a script that is named after the library's real path, beneath its auto-load folder.

dist_pkgdata_DATA = lib/gdb/offless-gdb.py

gdbautoloaddir = $(datadir)/gdb/auto-load
GDB_FOLDER = $(DESTDIR)$(gdbautoloaddir)$$(realpath -m '$(libdir)')

# libtool's record of the library has the name of its file first among library_names.
GDB_SCRIPT = $$(. ./lib/liboffless.la && echo $${library_names%% *})-gdb.py

install-data-local: install-gdb-script
install-gdb-script: lib/liboffless.la
	script=$(GDB_SCRIPT); [ "$$script" = -gdb.py ] || { $(MKDIR_P) "$(GDB_FOLDER)" && \
	    $(INSTALL_DATA) $(srcdir)/lib/gdb/offless-gdb.py "$(GDB_FOLDER)/$$script"; }

uninstall-local: uninstall-gdb-script
uninstall-gdb-script:
	rm -f "$(GDB_FOLDER)"/liboffless.so.*-gdb.py

.PHONY: install-gdb-script uninstall-gdb-script
