# The benchmarks' C programs. Run it from the project's folder, with OUT naming where they go.
HERE := Sources/Benchmarks
COMPILE := $(CC) -O2 -Wall -Wextra -Werror -ICShims/CGPIO/include
HEADERS := $(wildcard $(HERE)/*/*.h)
GPIO := $(wildcard CShims/CGPIO/*.c)

all: $(addprefix $(OUT)/,epoll libuv ticks cooler poller client server valgrind.so)

$(OUT)/epoll: $(HERE)/Baselines/epoll.c $(GPIO) $(HEADERS)
	$(COMPILE) -o $@ $< $(GPIO) -lgpiod
$(OUT)/libuv: $(HERE)/Baselines/libuv.c $(GPIO) $(HEADERS)
	$(COMPILE) -o $@ $< $(GPIO) -lgpiod -luv
$(OUT)/ticks: $(HERE)/Baselines/ticks.c $(HEADERS)
	$(COMPILE) -o $@ $<
$(OUT)/cooler: $(HERE)/Baselines/cooler.c $(HEADERS)
	$(COMPILE) -o $@ $< -lmosquitto
$(OUT)/poller: $(HERE)/Baselines/poller.c
	$(COMPILE) -o $@ $< -lmodbus
$(OUT)/server: $(HERE)/Harness/server.c $(HEADERS)
	$(COMPILE) -o $@ $< -lmodbus
$(OUT)/client: $(HERE)/Harness/client.c $(HEADERS)
	$(COMPILE) -o $@ $<
$(OUT)/valgrind.so: $(HERE)/Harness/valgrind.c
	$(COMPILE) -shared -fPIC -o $@ $<
