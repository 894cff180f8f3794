general_group: {names: [general, overall impression, the provider as a whole]}
overall: {group: general_group, names: [overall, overall satisfaction, general verdict, provider rating, general sentiment], examples: [great provider, worst network]}
loyalty: {group: general_group, names: [loyalty, recommendation, switching provider, churn, intent to stay], examples: [porting out, staying for good]}
network_group: {names: [network, connectivity, network performance]}
signal: {group: network_group, names: [signal, coverage, reception, dead zones, mobile coverage], examples: [one bar at home, works everywhere]}
speed: {group: network_group, names: [internet speed, bandwidth, download and upload, slow internet, latency], examples: [blazing fast, constant buffering]}
outage: {group: network_group, names: [outages, reliability, uptime, connection drops, service interruptions], examples: [down again, never drops]}
calls: {group: network_group, names: [call quality, voice calls, calls and texts, dropped calls, voice service], examples: [crystal clear, calls cut out]}
cost_group: {names: [cost, price and billing, charges]}
price: {group: cost_group, names: [price, value for money, tariffs, price rises, monthly cost], examples: [too expensive, great deal]}
billing: {group: cost_group, names: [billing, invoices, billing errors, unexpected charges, bills and credits], examples: [overcharged again, clear bills]}
plan_group: {names: [plans, plans and contracts, packages]}
data: {group: plan_group, names: [data allowance, data and roaming, plan inclusions, data caps, bundles], examples: [runs out fast, free roaming]}
contract: {group: plan_group, names: [contracts, cancellation, contract terms, lock-in, exit fees], examples: [can't cancel, no commitment]}
service_group: {names: [service, customer care, help and support]}
support: {group: service_group, names: [customer support, call centre, support staff, helpdesk, getting help], examples: [passed around, fixed in one call]}
app: {group: service_group, names: [account app, self-service, online account, app and website, account management], examples: [app won't load, easy top-up]}
setup_group: {names: [setup, equipment and installation, getting connected]}
install: {group: setup_group, names: [installation, activation, engineer visits, technician appointments, setup and porting], examples: [engineer no-show, live in minutes]}
router: {group: setup_group, names: [router, equipment, modem and wifi, hardware, home devices], examples: [router overheats, wifi reaches everywhere]}
