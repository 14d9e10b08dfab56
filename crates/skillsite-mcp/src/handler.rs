//! Connects rmcp's methods to the tools and the resources.

use std::sync::mpsc;

use rmcp::{
    ErrorData, RoleServer, ServerHandler,
    model::{
        CacheScope, CallToolRequestParams, CallToolResponse, CallToolResult, ContentBlock,
        CustomRequest, CustomResult, ErrorCode, GetSkillRequestParams, GetSkillResult,
        Implementation, ListResourceTemplatesResult, ListResourcesResult, ListSkillsResult,
        ListToolsResult, PaginatedRequestParams, ReadResourceDirectoryRequestParams,
        ReadResourceRequestParams, ReadResourceResponse, ReadResourceResult, ServerCapabilities,
        ServerConfig,
    },
};
use serde_json::json;
use skillsite_model::Problem;

use crate::{
    backend::Backend,
    calling::{self, Calling},
    lookup::Lookup,
    page::Page,
    resources, tools,
};

const INSTRUCTIONS: &str = "Find a skill with search_skills or list_skills, then load only the one \
    that fits with get_skill. If nothing fits, ask the user.";
/// How long a host may keep an answer.
const TTL_MS: u64 = 60 * 1000;

type Context = rmcp::service::RequestContext<RoleServer>;
type Answer<T> = Result<T, ErrorData>;

/// Answers MCP requests from a backend's registry.
pub struct Handler<B> {
    backend: B,
    scope: CacheScope,
    calling: Option<Calling>,
}

impl<B: Backend> Handler<B> {
    /// `scope` says whether a host may share the answers among its users.
    pub fn new(backend: B, scope: CacheScope) -> Self {
        Self { backend, scope, calling: None }
    }

    pub(crate) fn with_calling(self, calling: Option<Calling>) -> Self {
        Self { calling, ..self }
    }

    /// Has the backend run a query, and tells it what the query used.
    async fn run<T: Send + 'static>(
        &self,
        query: impl Fn(&mut Lookup<B::Error>) -> Result<T, B::Error> + Send + Sync + 'static,
    ) -> Result<T, Box<Problem>> {
        // A failed query has a usage too, and the backend returns only its problem.
        let (sender, usages) = mpsc::channel();
        let outcome = self.backend.run(move |registry| {
            let mut lookup = Lookup::new(registry);
            let answer = query(&mut lookup);
            // Nobody listens if the request was cancelled.
            let _ = sender.send(lookup.usage);
            answer
        });
        let outcome = outcome.await;
        let status = outcome.as_ref().map_or_else(|problem| problem.status, |_| 200);
        self.backend.record(usages.try_iter().last().unwrap_or_default(), status);
        outcome
    }

    /// Like `run`, with a problem as a JSON-RPC error that carries it as its `data`.
    async fn ask<T: Send + 'static>(
        &self,
        query: impl Fn(&mut Lookup<B::Error>) -> Result<T, B::Error> + Send + Sync + 'static,
    ) -> Answer<T> {
        self.run(query).await.map_err(|problem| {
            let message = format!("{} {}", problem.detail, problem.hint);
            match problem.status {
                500.. => ErrorData::internal_error(message, Some(json!(problem))),
                _ => ErrorData::invalid_params(message, Some(json!(problem))),
            }
        })
    }

    fn resources(&self, page: Page<rmcp::model::Resource>) -> ListResourcesResult {
        let result = ListResourcesResult::with_all_items(page.items);
        ListResourcesResult { next_cursor: page.next, ..result }
            .with_ttl_ms(TTL_MS)
            .with_cache_scope(self.scope)
    }
}

impl<B: Backend> ServerHandler for Handler<B> {
    fn get_info(&self) -> ServerConfig {
        let capabilities = ServerCapabilities::builder().enable_resources().enable_tools();
        ServerConfig::new(capabilities.enable_skills_with_directory_read().build())
            .with_server_info(Implementation::new("skillsite", env!("CARGO_PKG_VERSION")))
            .with_instructions(INSTRUCTIONS)
    }

    async fn list_skills(
        &self,
        request: Option<PaginatedRequestParams>,
        _: Context,
    ) -> Answer<ListSkillsResult> {
        let cursor = request.and_then(|request| request.cursor);
        let page = self.ask(move |lookup| resources::skills(lookup, cursor.as_deref())).await?;
        let result = ListSkillsResult::with_all_items(page.items);
        let result = ListSkillsResult { next_cursor: page.next, ..result };
        Ok(result.with_ttl_ms(TTL_MS).with_cache_scope(self.scope))
    }

    async fn get_skill(
        &self,
        request: GetSkillRequestParams,
        _: Context,
    ) -> Answer<GetSkillResult> {
        let skill = self.ask(move |lookup| resources::skill(lookup, &request.uri)).await?;
        Ok(GetSkillResult::new(skill).with_ttl_ms(TTL_MS).with_cache_scope(self.scope))
    }

    async fn list_resources(
        &self,
        request: Option<PaginatedRequestParams>,
        _: Context,
    ) -> Answer<ListResourcesResult> {
        let cursor = request.and_then(|request| request.cursor);
        let page = self.ask(move |lookup| resources::main_files(lookup, cursor.as_deref())).await?;
        Ok(self.resources(page))
    }

    async fn list_resource_templates(
        &self,
        _: Option<PaginatedRequestParams>,
        _: Context,
    ) -> Answer<ListResourceTemplatesResult> {
        let result = ListResourceTemplatesResult::with_all_items(resources::templates());
        Ok(result.with_ttl_ms(TTL_MS).with_cache_scope(self.scope))
    }

    async fn read_resource(
        &self,
        request: ReadResourceRequestParams,
        _: Context,
    ) -> Answer<ReadResourceResponse> {
        let uri = request.uri.clone();
        let contents = self.ask(move |lookup| resources::read(lookup, &request.uri)).await;
        let contents = contents.map_err(|error| not_found(error, uri))?;
        let result = ReadResourceResult::new(vec![contents]);
        Ok(result.with_ttl_ms(TTL_MS).with_cache_scope(self.scope).into())
    }

    async fn read_resource_directory(
        &self,
        request: ReadResourceDirectoryRequestParams,
        _: Context,
    ) -> Answer<ListResourcesResult> {
        let (uri, cursor) = (request.uri, request.cursor);
        let page =
            self.ask(move |lookup| resources::folder(lookup, &uri, cursor.as_deref())).await?;
        Ok(self.resources(page))
    }

    async fn list_tools(
        &self,
        _: Option<PaginatedRequestParams>,
        _: Context,
    ) -> Answer<ListToolsResult> {
        let mut tools = tools::all();
        if self.calling.is_some() {
            tools.extend(calling::tools());
        }
        let result = ListToolsResult::with_all_items(tools);
        Ok(result.with_ttl_ms(TTL_MS).with_cache_scope(self.scope))
    }

    async fn call_tool(
        &self,
        request: CallToolRequestParams,
        context: Context,
    ) -> Answer<CallToolResponse> {
        if let Some(calling) = &self.calling
            && calling::is_tool(&request.name)
        {
            return Ok(calling.call(request, context).await);
        }
        let Some(call) = tools::find(&request.name) else {
            return Err(ErrorData::invalid_params("There is no such tool.", None));
        };
        let arguments = request.arguments.unwrap_or_default();
        // A problem is a result here, so that the model reads its hint.
        let result = match self.run(move |lookup| call(lookup, &arguments)).await {
            Ok(content) => CallToolResult::success(vec![content]),
            Err(it) => CallToolResult::error(vec![ContentBlock::text(json!(it).to_string())]),
        };
        Ok(result.into())
    }

    /// rmcp also comes here with a method that it knows when it cannot read the parameters.
    async fn on_custom_request(&self, request: CustomRequest, _: Context) -> Answer<CustomResult> {
        Err(match request.method.as_str() {
            "skills/get" | "resources/read" | "resources/directory/read" => {
                ErrorData::invalid_params("`params` needs a `uri`, which is a string.", None)
            }
            "initialize" => ErrorData::invalid_params(
                "`params` needs `protocolVersion`, `capabilities` and `clientInfo`.",
                None,
            ),
            _ => ErrorData::new(ErrorCode::METHOD_NOT_FOUND, "There is no such method.", None),
        })
    }
}

/// The older generation has a code of its own for a missing resource; rmcp picks by generation.
fn not_found(mut error: ErrorData, uri: String) -> ErrorData {
    if let Some(problem) =
        error.data.as_mut().filter(|it| it["status"] == 404 || it["status"] == 410)
    {
        problem["uri"] = uri.into();
        error.code = ErrorCode::RESOURCE_NOT_FOUND;
    }
    error
}
