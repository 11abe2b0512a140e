# The compiler does not report embedded files.
$(BUILD)/obj/src/confirmation/aligned.o: src/confirmation/go-tool.sh
