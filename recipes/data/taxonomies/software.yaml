general_group: {names: [general, overall impression, the software as a whole]}
overall: {group: general_group, names: [overall, overall satisfaction, general verdict, product rating, general sentiment], examples: [great tool, hot garbage]}
loyalty: {group: general_group, names: [loyalty, recommendation, renewal intent, churn, switching vendor], examples: [migrating away, highly recommend]}
tech_group: {names: [technical quality, stability and performance, reliability]}
bugs: {group: tech_group, names: [bugs, crashes, stability, errors and downtime, defects], examples: [keeps crashing, rock solid]}
speed: {group: tech_group, names: [performance, speed, resource usage, lag, load times], examples: [opens instantly, eats memory]}
updates: {group: tech_group, names: [updates, releases, upgrades, forced updates, version changes], examples: [update broke it, frequent releases]}
ux_group: {names: [usability, user experience, ease of use]}
interface: {group: ux_group, names: [interface, UI design, navigation, layout and menus, look and feel], examples: [clean layout, too many clicks]}
setup: {group: ux_group, names: [setup, installation, onboarding, learning curve, getting started], examples: [running in minutes, install failed]}
function_group: {names: [functionality, features and integrations, capabilities]}
features: {group: function_group, names: [features, feature set, missing features, tools and reports, customisation], examples: [powerful reports, needs offline mode]}
integration: {group: function_group, names: [integrations, API, compatibility, plugins and sync, import and export], examples: [connects to everything, sync fails]}
security: {group: function_group, names: [security, privacy, permissions, data protection, access control], examples: [strong encryption, tracks everything]}
cost_group: {names: [cost, pricing and licensing, commercial terms]}
price: {group: cost_group, names: [price, value for money, subscription cost, pricing tiers, affordability], examples: [worth every cent, too pricey]}
license: {group: cost_group, names: [licensing, billing, renewals and cancellation, licence terms, subscription management], examples: [can't cancel, perpetual licence]}
help_group: {names: [help, support and documentation, assistance]}
support: {group: help_group, names: [technical support, helpdesk, ticket handling, vendor support, support response], examples: [ticket ignored, fixed in an hour]}
docs: {group: help_group, names: [documentation, tutorials, knowledge base, guides and examples, help content], examples: [clear docs, outdated guide]}
