//! Finding things by a few letters.

/// The items that match, in order of how well. `texts` gives an item's name and its description.
pub fn best_first<T>(
    query: &str,
    items: impl IntoIterator<Item = T>,
    texts: impl Fn(&T) -> (String, String),
) -> Vec<T> {
    let query = query.trim().to_lowercase();
    if query.is_empty() {
        return items.into_iter().collect();
    }
    let rank = |item: &T| {
        let (name, about) = texts(item);
        let starts_a_word = |(at, letter): &(usize, char)| {
            letter.is_uppercase() || name[..*at].ends_with(|before: char| !before.is_alphanumeric())
        };
        let lower = name.to_lowercase();
        let names_a_word = lower.contains(&query)
            && name
                .char_indices()
                .filter(starts_a_word)
                .any(|(at, _)| name[at..].to_lowercase().starts_with(&query));
        let name = lower;
        let about = about.to_lowercase();
        let in_about = |word: &str| {
            let is_at_a_start = |(at, _)| !about[..at].ends_with(char::is_alphanumeric);
            about.contains(word) && about.match_indices(word).any(is_at_a_start)
        };

        let mut letters = name.chars();
        let is_short_for = name.chars().next() == query.chars().next()
            && query.chars().all(|wanted| letters.any(|c| c == wanted));
        [
            name == query,
            name.starts_with(&query),
            names_a_word,
            query.split_whitespace().all(in_about),
            query.split_whitespace().all(|word| name.contains(word) || in_about(word)),
            is_short_for,
        ]
        .iter()
        .position(|&matches| matches)
    };
    let mut found: Vec<_> = items.into_iter().filter_map(|item| Some((rank(&item)?, item))).collect();
    found.sort_by_key(|(rank, _)| *rank);
    found.into_iter().map(|(_, item)| item).collect()
}

/// Words that a designer may look for in each other's place.
const KINDRED: &[&str] = &[
    "gun pistol rifle shotgun sniper firearm handgun revolver gunshot shot",
    "laser plasma blaster phaser zap",
    "sword blade knife unsheathe melee",
    "explosion blast grenade artillery bomb boom detonation",
    "footstep step walk run foot boot",
    "engine motor car truck motorbike racer motorcycle",
    "helicopter jet aircraft plane",
    "door creak hinge gate hatch latch chest",
    "scrape drag slide skid grind",
    "crowd babble walla voice people chatter",
    "bow arrow archery",
    "card shuffle dice tabletop",
    "water drip splash pour stream puddle river liquid",
    "rain thunder wind storm weather",
    "fire flame fireball burn campfire",
    "impact hit knock punch thud collision",
    "shatter splinter collapse break smash crash",
    "whoosh swing swish swoosh flyby",
    "growl grunt roar howl monster beast animal",
    "bird frog crickets fly insect wildlife",
    "coin gem money gold loot collect",
    "ui click button menu toggle hover interface",
    "magic spell blessing curse",
    "alarm siren alert warning",
];

/// The words that are akin to any in `name`.
pub fn kindred(name: &str) -> String {
    let is_akin =
        |group: &&&str| name.split(['_', '/']).any(|word| group.split(' ').any(|known| known == word));
    Vec::from_iter(KINDRED.iter().filter(is_akin).copied()).join(" ")
}
