// Two GPIO chips. On "lab-wire", a wire joins lines 0 and 1, which have pull resistors and interrupts.
// "lab-mute" has no interrupts, like an expander whose INT pin is not connected, and its inputs are a parameter.
#include <linux/gpio/driver.h>
#include <linux/interrupt.h>
#include <linux/irq.h>
#include <linux/irq_sim.h>
#include <linux/irqdomain.h>
#include <linux/module.h>
#include <linux/pinctrl/pinconf-generic.h>

enum { LINES = 4 };

static bool joined = true, pulls = true, keeps = true;
static int shorted = -1;
static uint mute_levels;
module_param(joined, bool, 0644);
MODULE_PARM_DESC(joined, "whether the wire is there");
module_param(pulls, bool, 0644);
MODULE_PARM_DESC(pulls, "whether a bias is applied, or ignored in silence");
module_param(keeps, bool, 0644);
MODULE_PARM_DESC(keeps, "whether a released output goes on driving");
module_param(shorted, int, 0644);
MODULE_PARM_DESC(shorted, "the level that line 1 is shorted to, or -1");
module_param(mute_levels, uint, 0644);

static struct line {
	bool is_output, written, is_pulled_up, level;
} lines[LINES];
static struct irq_domain *interrupts;
static DEFINE_MUTEX(lock);

static bool level_of(unsigned offset)
{
	struct line *line = &lines[offset], *other = joined && offset < 2 ? &lines[!offset] : line;

	if (shorted >= 0 && (line == &lines[1] || other == &lines[1]))
		return shorted;
	if (line->is_output || other->is_output)
		return (line->is_output ? line : other)->written;
	return line->is_pulled_up || other->is_pulled_up;
}

static void settle(void)
{
	for (unsigned offset = 0; offset < LINES; offset++) {
		bool level = level_of(offset);
		int irq = irq_find_mapping(interrupts, offset);

		if (level == lines[offset].level)
			continue;
		lines[offset].level = level;
		if (irq && irq_get_trigger_type(irq) & (level ? IRQ_TYPE_EDGE_RISING : IRQ_TYPE_EDGE_FALLING))
			irq_set_irqchip_state(irq, IRQCHIP_STATE_PENDING, true);
	}
}

static int get(struct gpio_chip *chip, unsigned offset)
{
	guard(mutex)(&lock);
	return level_of(offset);
}

static int get_direction(struct gpio_chip *chip, unsigned offset)
{
	return lines[offset].is_output ? GPIO_LINE_DIRECTION_OUT : GPIO_LINE_DIRECTION_IN;
}

static int make_input(struct gpio_chip *chip, unsigned offset)
{
	guard(mutex)(&lock);
	lines[offset].is_output = false;
	settle();
	return 0;
}

static int make_output(struct gpio_chip *chip, unsigned offset, int level)
{
	guard(mutex)(&lock);
	lines[offset].is_output = true;
	lines[offset].written = level;
	settle();
	return 0;
}

static void set(struct gpio_chip *chip, unsigned offset, int level)
{
	make_output(chip, offset, level);
}

static void release(struct gpio_chip *chip, unsigned offset)
{
	if (!keeps)
		make_input(chip, offset);
}

static int configure(struct gpio_chip *chip, unsigned offset, unsigned long config)
{
	enum pin_config_param what = pinconf_to_config_param(config);

	if (!pulls || (what != PIN_CONFIG_BIAS_PULL_UP && what != PIN_CONFIG_BIAS_PULL_DOWN &&
		       what != PIN_CONFIG_BIAS_DISABLE))
		return -ENOTSUPP;
	guard(mutex)(&lock);
	lines[offset].is_pulled_up = what == PIN_CONFIG_BIAS_PULL_UP;
	settle();
	return 0;
}

static int to_irq(struct gpio_chip *chip, unsigned offset)
{
	return irq_create_mapping(interrupts, offset);
}

static int get_mute(struct gpio_chip *chip, unsigned offset)
{
	return mute_levels >> offset & 1;
}

static int accept(struct gpio_chip *chip, unsigned offset)
{
	return 0;
}

static struct gpio_chip wire = {
	.label = "lab-wire", .base = -1, .ngpio = LINES, .can_sleep = true, .get = get, .set = set,
	.get_direction = get_direction, .direction_input = make_input, .direction_output = make_output,
	.free = release, .set_config = configure, .to_irq = to_irq,
};
static struct gpio_chip mute = {
	.label = "lab-mute", .base = -1, .ngpio = LINES, .can_sleep = true, .get = get_mute, .direction_input = accept,
};

static int __init start(void)
{
	interrupts = irq_domain_create_sim(NULL, LINES);
	return PTR_ERR_OR_ZERO(interrupts) ?: gpiochip_add_data(&wire, NULL) ?: gpiochip_add_data(&mute, NULL);
}

static void __exit stop(void)
{
	gpiochip_remove(&mute);
	gpiochip_remove(&wire);
	for (unsigned offset = 0; offset < LINES; offset++)
		irq_dispose_mapping(irq_find_mapping(interrupts, offset));
	irq_domain_remove_sim(interrupts);
}

module_init(start);
module_exit(stop);
MODULE_DESCRIPTION("GPIO lines that a wire joins, and lines with no interrupt");
MODULE_LICENSE("GPL");
