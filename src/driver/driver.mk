# The compiler does not report embedded files.
$(BUILD)/obj/src/driver/plugins.o: src/driver/benchgate_pytest.py src/driver/benchgate_vitest.mjs
