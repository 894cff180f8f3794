general_group: {names: [general, overall impression, the supplier as a whole]}
overall: {group: general_group, names: [overall, overall satisfaction, general verdict, supplier rating, general sentiment], examples: [great supplier, useless company]}
loyalty: {group: general_group, names: [loyalty, recommendation, churn, intent to stay, leaving the supplier], examples: [staying put, leaving asap]}
cost_group: {names: [cost, prices and bills, charges]}
price: {group: cost_group, names: [prices, tariffs, unit rates, price rises, affordability], examples: [fair rates, standing charge doubled]}
billing: {group: cost_group, names: [billing, bill accuracy, estimated bills, statements, billing errors], examples: [clear bills, wildly overestimated]}
payment: {group: cost_group, names: [payments and refunds, direct debit, credit balance, payment plans, arrears help], examples: [refunded my credit, raised my direct debit]}
supply_group: {names: [supply, network service, power and water supply]}
outage: {group: supply_group, names: [outages, supply reliability, power cuts, restoration time, interruptions], examples: [back on in an hour, third blackout]}
quality: {group: supply_group, names: [supply quality, water quality, pressure and voltage, taste and colour, quality of supply], examples: [tastes great, brown water]}
green: {group: supply_group, names: [sustainability, green energy, environmental record, pollution, renewables], examples: [all renewable, sewage in the river]}
field_group: {names: [field work, meters and engineers, on-site service]}
meter: {group: field_group, names: [meters, smart meters, meter readings, metering faults, in-home display], examples: [handy smart meter, meter stopped working]}
engineer: {group: field_group, names: [engineer visits, repairs, technicians, appointments, leaks and works], examples: [fixed it fast, nobody turned up]}
service_group: {names: [service, customer care, contact and communication]}
support: {group: service_group, names: [customer service, call centre, complaint handling, helpline, responsiveness], examples: [answered straight away, on hold forever]}
notice: {group: service_group, names: [notifications, communication, advance notice, outage updates, letters and alerts], examples: [warned us early, no notice]}
account_group: {names: [account, account management, self-service]}
app: {group: account_group, names: [app and website, online account, usage tracking, digital tools, customer portal], examples: [useful graphs, can't log in]}
switch: {group: account_group, names: [switching and moving, account setup, moving home, joining and leaving, new connections], examples: [seamless switch, still not set up]}
