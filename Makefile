# Shortcuts for CMake's presets. Most of them first install what they lack.
.PHONY: all demo test sanitize threads coverage lint bench web reference install deb fuzz clean
.NOTPARALLEL:

PREFIX ?= /usr/local
FUZZ_SECONDS ?= 300
# These spend their time in other programs.
OUTSIDERS = wesnoth_(installed|campaigns)|engine_game|_peers|test_build_|test_manual|^editor
CTEST = ctest $(if $(ONLY),--tests-regex '$(ONLY)') --output-on-failure --no-tests=error --parallel $(shell getconf _NPROCESSORS_ONLN)

all:
	@tools/install-packages --list build
	cmake --preset release --log-level=WARNING $(CMAKE_FLAGS)
	cmake --build build

demo:
	@tools/install-packages build
	@$(MAKE) --no-print-directory all
	build/fellmap generate island --seed 8 -o build/demo.fell --force
	build/fellmap render build/demo.fell --cell 2 --tint terrain -o build/demo.png --force
	build/fellmap convert build/demo.fell build/demo-heightmap.png --to openttd --force
	build/fellmap generate dress --base build/demo.fell --size 64x64 --seed 1 -o build/demo.tmx --force
	build/fellmap render build/demo.tmx --style icons -o build/demo-tiles.png --force
	build/fellmap generate dress --base build/demo.fell --seed 1 -o build/demo.map --force
	build/fellmap render build/demo.map -o build/demo-wesnoth.png --force
	build/fellmap generate examples/highlands/Landscape.txt --size 480x240 --seed 2 --cell 2 -o build/demo-clonk.png --force
	@echo "The picture is $(CURDIR)/build/demo.png"
	@echo "Beside it is the same island as a world (demo.fell), in tiles (demo.tmx, demo-tiles.png),"
	@echo "for Wesnoth (demo.map, demo-wesnoth.png) and for OpenTTD (demo-heightmap.png)."
	@echo "A Clonk landscape is in demo-clonk.png."
	@echo "To edit them: build/fellmap-editor build/demo.fell build/demo.tmx build/demo.map"

test:
	@tools/install-packages build test
	@$(MAKE) --no-print-directory all CMAKE_FLAGS="-DFELL_TESTS=ON $(CMAKE_FLAGS)"
	$(CTEST) --test-dir build

sanitize:
	@tools/install-packages build test lint
	cmake --preset sanitize --log-level=WARNING
	cmake --build build-sanitize
	$(CTEST) --test-dir build-sanitize --exclude-regex '$(OUTSIDERS)'

threads:
	@tools/install-packages build test
	cmake --preset threads --log-level=WARNING
	cmake --build build-threads --target fellmap-cli
	$(CTEST) --test-dir build-threads --tests-regex '^threads/'

coverage:
	@tools/install-packages build test coverage
	cmake --preset coverage --log-level=WARNING
	cmake --build build-coverage
	$(CTEST) --test-dir build-coverage --exclude-regex '$(OUTSIDERS)'
	gcovr --filter src/ --filter io/ --gcov-ignore-parse-errors --fail-under-line 90 build-coverage

fuzz:
	@tools/install-packages build test lint
	cmake --preset fuzz --log-level=WARNING
	cmake --build build-fuzz --target fellmap-cli fellmap-fuzz
	fuzz/run $(FUZZ_SECONDS) $(FUZZ_TARGETS)

lint:
	@tools/install-packages build test lint
	cmake --preset lint --log-level=WARNING
	tools/lint

bench:
	@tools/install-packages build test games bench wasm
	@$(MAKE) --no-print-directory all CMAKE_FLAGS="-DFELL_TESTS=ON $(CMAKE_FLAGS)"
	python3 -B bench/run.py $(ONLY)

web:
	@tools/install-packages build wasm
	cmake --preset release --log-level=WARNING $(CMAKE_FLAGS)
	cmake --build build --target web-builtins
	cmake --preset wasm --log-level=WARNING -DFELL_WEB_SETS="$(CURDIR)/build/web_sets.c"
	cmake --build build-wasm
	@echo "Open file://$(CURDIR)/build-wasm/fellmap.html in a browser."
	@echo "That one file is the whole page: copy it to any computer, or put it on any web server."

reference:
	@tools/install-packages reference
	mkdir -p build
	doxygen docs/Doxyfile
	@echo "Open file://$(CURDIR)/build/reference/files.html in a browser."

install: all
	cmake --install build --prefix "$(patsubst ~/%,$(HOME)/%,$(PREFIX))"

deb:
	@tools/install-packages build deb
	@$(MAKE) --no-print-directory all
	cd build && cpack

clean:
	rm -rf build build-*
