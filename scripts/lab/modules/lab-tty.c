// /dev/ttySC0, as a serial HAT has it: its class of device exists only once this is loaded. Its TX is joined to its RX.
#include <linux/module.h>
#include <linux/tty.h>
#include <linux/tty_flip.h>

static bool joined = true;
module_param(joined, bool, 0644);

static struct tty_driver *driver;
static struct tty_port port;
static const struct tty_port_operations port_operations;

static int open_port(struct tty_struct *tty, struct file *file)
{
	return tty_port_open(&port, tty, file);
}

static void close_port(struct tty_struct *tty, struct file *file)
{
	tty_port_close(&port, tty, file);
}

static ssize_t send(struct tty_struct *tty, const u8 *bytes, size_t count)
{
	if (joined) {
		count = tty_insert_flip_string(&port, bytes, count);
		tty_flip_buffer_push(&port);
	}
	return count;
}

static unsigned int room(struct tty_struct *tty)
{
	return 2048;
}

// Without this, the kernel would put the old rate back.
static void accept_settings(struct tty_struct *tty, const struct ktermios *old)
{
}

static const struct tty_operations operations = {
	.open = open_port, .close = close_port, .write = send, .write_room = room, .set_termios = accept_settings,
};

static int __init start(void)
{
	driver = tty_alloc_driver(1, TTY_DRIVER_REAL_RAW);
	if (IS_ERR(driver))
		return PTR_ERR(driver);
	driver->name = "ttySC";
	driver->type = TTY_DRIVER_TYPE_SERIAL;
	driver->init_termios = tty_std_termios;
	tty_set_operations(driver, &operations);
	tty_port_init(&port);
	port.ops = &port_operations;
	tty_port_link_device(&port, driver, 0);
	return tty_register_driver(driver);
}

module_init(start);
MODULE_DESCRIPTION("A serial port that hears itself");
MODULE_LICENSE("GPL");
